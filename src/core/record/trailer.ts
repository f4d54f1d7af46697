/** What a commit of togreen says about itself, in its last line. */
export interface Trailer {
  /** The key of its slice. */
  key: string;
  /** Rounds that count toward the cap, once this commit is pushed. */
  round: number;
  fixed: string[];
  partial: string[];
  /** The commit can turn up in another pull request, as in a stack, whose rounds it must not count toward. */
  pull: number;
}

const TRAILER = /^Togreen: v1 key=(\w+) round=(\d+) fixed=([a-z0-9,-]*) partial=([a-z0-9,-]*) pull=(\d+)$/m;

export function trailerLine({ key, round, fixed, partial, pull }: Trailer): string {
  return `Togreen: v1 key=${key} round=${round} fixed=${fixed.join(',')} partial=${partial.join(',')} pull=${pull}`;
}

export function trailerIn(message: string): Trailer | null {
  const [, key, round, fixed = '', partial = '', pull] = TRAILER.exec(message) ?? [];
  if (key === undefined) return null;
  const ids = (list: string): string[] => list.split(',').filter(Boolean);
  return {
    key,
    round: Number(round),
    fixed: ids(fixed),
    partial: ids(partial),
    pull: Number(pull),
  };
}
