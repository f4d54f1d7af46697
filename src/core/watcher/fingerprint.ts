/** Short digests of the parts of a pull request. A part is null while GitHub does not show it. */
export type Fingerprint = (string | null)[];

/** What a poll or a scan found, by the pull request's number. Null means that its run has ended. */
export type Fingerprints = Record<number, Fingerprint | null>;

export function differs(known: Fingerprint, seen: Fingerprint): boolean {
  return seen.some((part, index) => part !== null && part !== known[index]);
}

/** The new fingerprint, with the parts that GitHub did not show filled in from the known one. */
export function withKnownParts(known: Fingerprint, seen: Fingerprint): Fingerprint {
  return seen.map((part, index) => part ?? known[index] ?? null);
}
