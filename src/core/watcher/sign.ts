/** Short digests of the parts of a pull request. A part is null while GitHub does not show it. */
export type Sign = (string | null)[];

/** What a look found, by the pull request's number. Null says that its run has ended. */
export type Sightings = Record<number, Sign | null>;

export function differs(known: Sign, seen: Sign): boolean {
  return seen.some((part, index) => part !== null && part !== known[index]);
}

export function overlay(known: Sign, seen: Sign): Sign {
  return seen.map((part, index) => part ?? known[index] ?? null);
}
