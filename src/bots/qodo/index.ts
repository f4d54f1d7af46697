import type { ReviewBot } from '../../core/pull/reviewers/review-bot.js';
import { hidden, inline } from './findings.js';
import { account } from './identity.js';
import { isReviewing, progress, request } from './progress.js';

export const qodo: ReviewBot = {
  id: 'qodo',
  name: 'Qodo',
  isAuthor: account.isAuthor,
  ownsRun: () => false,
  ownsStatus: () => false,
  isReviewing,
  progress,
  inline,
  hidden,
  request,
  reviewsUnasked: () => false,
};
