import type { ReviewBot } from '../../core/pull/reviewers/review-bot.js';
import { hidden, inline } from './findings.js';
import { account, MENTION, ownsRun } from './identity.js';
import { isReviewing, progress, reviewsUnasked } from './progress.js';

export const cubic: ReviewBot = {
  id: 'cubic',
  name: 'cubic',
  isAuthor: account.isAuthor,
  ownsRun,
  ownsStatus: () => false,
  isReviewing,
  progress,
  inline,
  hidden,
  request: () => ({ via: 'comment', body: `${MENTION} review` }),
  reviewsUnasked,
};
