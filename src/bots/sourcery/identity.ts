import type { Review } from '../../core/facts.js';
import { accountOf, runNamed } from '../reading/account.js';

export const account = accountOf('sourcery-ai');

export const ownsRun = runNamed('Sourcery review', account);

export function isFullReview({ body }: Review): boolean {
  return /^Hey\b.{0,60}? - I['’]ve /.test(body.trimStart());
}
