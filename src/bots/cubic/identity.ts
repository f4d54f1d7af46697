import type { Facts, Review } from '../../core/pull/facts.js';
import { accountOf, runNamed } from '../parsing/account.js';
import { maskCode } from '../parsing/markdown.js';

export const account = accountOf('cubic-dev-ai');

export const MENTION = '@cubic-dev-ai';

export const ownsRun = runNamed('cubic · AI code reviewer', account);

const REVIEWED_COMMIT = /<!-- cubic:review-post:[\w-]{1,200}:([0-9a-f]{40}):/;
const FOUND = /\b(\d{1,9}) (?:new )?issues? found\b|\bcubic found (\d{1,9}) issue/;
const NOTHING_NEW =
  /\bno (?:new )?issues found\b|\ball reported issues (?:were )?addressed\b|\bexisting issues? remains?\b/i;

/** Returns how many new findings a review counts in its opening, or undefined if it gives no result there. */
export function countOfFindings({ body }: Review): number | undefined {
  const [opening = ''] = body.slice(0, 500).split(/<details|<sub>/);
  const match = FOUND.exec(opening);
  if (match) return Number(match[1] ?? match[2]);
  return NOTHING_NEW.test(opening) ? 0 : undefined;
}

/** Returns the reviews that have a body. The empty ones only carry replies. */
export function reviewsOf(facts: Facts): Review[] {
  return account.reviews(facts).filter(({ body }) => body.trim() !== '');
}

/** A push during a review can make GitHub file it under the new head, so cubic's own marker comes first. */
export function reviewedCommit({ body, commit }: Review): string | null {
  return REVIEWED_COMMIT.exec(maskCode(body))?.[1] ?? commit;
}
