// What waiting costs follows from these numbers; docs/scaling.md has the arithmetic. Times count in polls.

/** So many pull requests of a repository get conditional requests of their own, which are free but many. */
export const MOST_WATCHED_CLOSELY = 10;

/** GitHub charges one point for a query that opens fewer than 150 lists. A glance opens one for each. */
export const GLANCE_SIZE = 144;
export const SWEEP_SIZE = GLANCE_SIZE / 2;
export const POLLS_BETWEEN_SWEEPS = 15;

/** GitHub works out the merge state a moment after its cause, so a change is swept until this long after. */
export const SETTLING_MS = 5000;

const SHORTEST_BACKSTOP = 120;
const LONGEST_BACKSTOP = 1440;
const BACKSTOP_PER_RUN = 15;

/** How long a watched run may sleep. The more runs, the longer, so that their own reads cost about the same in all. */
export function backstopFor(runs: number, poll: number): number {
  return poll * Math.min(Math.max(runs * BACKSTOP_PER_RUN, SHORTEST_BACKSTOP), LONGEST_BACKSTOP);
}
