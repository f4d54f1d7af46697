import type { ReviewBot } from '../../core/pull/reviewers/review-bot.js';
import { inline } from './findings.js';
import { account } from './identity.js';
import { progress } from './progress.js';

export const codeql: ReviewBot = {
  id: 'codeql',
  name: 'CodeQL',
  isAuthor: account.isAuthor,
  // CodeQL's checks stay part of CI, which waits for them and reports their failures.
  ownsRun: () => false,
  ownsStatus: () => false,
  // A scanner does not replace a review, so a repository that has only CodeQL still has no review bot.
  isReviewing: () => false,
  progress,
  inline,
  hidden: () => [],
  request: () => ({ via: 'none' }),
  reviewsUnasked: () => true,
};
