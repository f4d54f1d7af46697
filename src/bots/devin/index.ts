import type { ReviewBot } from '../../core/pull/reviewers/review-bot.js';
import { hidden, inline } from './findings.js';
import { account, ownsStatus, REQUEST } from './identity.js';
import { isReviewing, progress, reviewsUnasked } from './progress.js';

export const devin: ReviewBot = {
  id: 'devin',
  name: 'Devin Review',
  isAuthor: account.isAuthor,
  ownsRun: () => false,
  ownsStatus,
  isReviewing,
  progress,
  inline,
  hidden,
  request: () => ({ via: 'comment', body: REQUEST }),
  reviewsUnasked,
};
