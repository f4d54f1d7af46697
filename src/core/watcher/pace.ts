// These numbers set how much of GitHub's rate limit a waiting run uses. docs/scaling.md has the arithmetic.

/**
 * This many pull requests of a repository are polled by conditional REST requests, which are free but take eight
 * each.
 */
export const MOST_POLLED_BY_REST = 10;

/**
 * GitHub charges one point for a query with fewer than 150 lists. A poll reads one list per pull request, and a scan
 * two.
 */
export const POLL_BATCH_SIZE = 144;
export const SCAN_BATCH_SIZE = POLL_BATCH_SIZE / 2;
export const POLLS_BETWEEN_SCANS = 15;

/**
 * GitHub updates the merge state a moment after a change, so a changed pull request is scanned until this long
 * after.
 */
export const SETTLING_MS = 5000;

const SHORTEST_SLEEP_POLLS = 120;
const LONGEST_SLEEP_POLLS = 1440;
const SLEEP_POLLS_PER_RUN = 15;

/**
 * How long a watched run may sleep before it reads GitHub itself. It grows with the number of runs, so that the
 * total cost of those reads stays about the same.
 */
export function longestSleepFor(runs: number, poll: number): number {
  return poll * Math.min(Math.max(runs * SLEEP_POLLS_PER_RUN, SHORTEST_SLEEP_POLLS), LONGEST_SLEEP_POLLS);
}
