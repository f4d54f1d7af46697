import type { Review } from '../../core/pull/facts.js';
import { accountOf, runNamed } from '../parsing/account.js';

export const account = accountOf('sourcery-ai');

export const ownsRun = runNamed('Sourcery review', account);

export function isFullReview({ body }: Review): boolean {
  return /^Hey\b.{0,60}? - I['’]ve /.test(body.trimStart());
}
