import type { Review } from '../../core/pull/facts.js';
import { accountOf } from '../parsing/account.js';

export const account = accountOf('gemini-code-assist');

export function isCodeReview({ body }: Review): boolean {
  return body.trimStart().startsWith('## Code Review');
}
