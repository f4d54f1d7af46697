import type { Review } from '../../core/facts.js';
import { accountOf } from '../reading/account.js';

export const account = accountOf('gemini-code-assist');

export function isCodeReview({ body }: Review): boolean {
  return body.trimStart().startsWith('## Code Review');
}
