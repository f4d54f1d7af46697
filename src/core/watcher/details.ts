import type { RepoRef } from '../pull-ref.js';
import { quoteLine } from '../texts/quote.js';
import { clockTime, counted, listed } from '../words.js';
import { POLLS_BETWEEN_SWEEPS } from './pace.js';
import { numbersOf, type Roster } from './roster.js';
import type { Trouble } from './trouble.js';

const MOST_NAMED = 20;

export function named(numbers: number[], most?: number): string {
  return listed(
    numbers.toSorted((one, other) => one - other).map((number) => `#${number}`),
    most,
  );
}

export function headlineOf({ size }: Roster, trouble: Trouble | null): string {
  const pulls = counted(size, 'pull request');
  if (!trouble) return `Watching ${pulls}`;
  return `Cannot watch ${pulls}${trouble.retryAt === null ? '' : ` until ${clockTime(trouble.retryAt)}`}`;
}

/** The current details in the Temporal UI. They name the repository, since continue-as-new drops the static summary. */
export function detailsOf({ owner, repo }: RepoRef, roster: Roster, trouble: Trouble | null): string {
  return [
    `### ${headlineOf(roster, trouble)}`,
    `${owner}/${repo}: ${named(numbersOf(roster.entries), MOST_NAMED)}`,
    ...(trouble ? [quoteLine(trouble.message, 600)] : []),
    `It looks for changes every ${roster.poll / 1000} s, and for resolved threads every ` +
      `${(roster.poll * POLLS_BETWEEN_SWEEPS) / 1000} s. It nudges the runs concerned, and ends with the last of them.`,
    'To restart it, cancel it. If it is terminated, its runs sleep until their own timers fire.',
  ].join('\n\n');
}
