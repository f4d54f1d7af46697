import type { Setback } from '../run/setbacks.js';

/** Failed rounds in a row, and why the last one failed. */
export interface Trouble extends Pick<Setback, 'message' | 'retryAt'> {
  rounds: number;
}

const ROUNDS_BEFORE_ALL_READ = 4;
const MOST_POLLS_SAT_OUT = 10;

/**
 * Who reads for themselves after a failed round. One 502 must not cost a thousand full reads, so the far runs
 * do so only now and then. Under a rate limit nobody can read: the close ones try once, to show why they stand still.
 */
export function whoReads({ rounds, retryAt }: Trouble): 'everyone' | 'close' | 'nobody' {
  if (retryAt !== null) return rounds === 1 ? 'close' : 'nobody';
  return rounds % ROUNDS_BEFORE_ALL_READ === 0 ? 'everyone' : 'close';
}

/** A limit is not sat out in one piece, since a worker with another token may take over. */
export function nextRoundAt(lastAt: number, poll: number, trouble: Trouble | null): number {
  return Math.max(lastAt + poll, Math.min(trouble?.retryAt ?? 0, lastAt + poll * MOST_POLLS_SAT_OUT));
}
