import type { ReviewBot } from '../../core/pull/reviewers/review-bot.js';
import { hidden, inline } from './findings.js';
import { account, ownsRun } from './identity.js';
import { progress } from './progress.js';

export const sourcery: ReviewBot = {
  id: 'sourcery',
  name: 'Sourcery',
  ignoresApps: true,
  isAuthor: account.isAuthor,
  ownsRun,
  ownsStatus: () => false,
  progress,
  inline,
  hidden,
  request: () => ({ via: 'comment', body: '@sourcery-ai review' }),
  // A push may get only a quick check, which is no review.
  reviewsUnasked: () => false,
};
