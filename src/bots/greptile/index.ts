import type { ReviewBot } from '../../core/pull/reviewers/review-bot.js';
import { hidden, inline } from './findings.js';
import { account, ownsRun } from './identity.js';
import { progress, reviewsUnasked } from './progress.js';

export const greptile: ReviewBot = {
  id: 'greptile',
  name: 'Greptile',
  isAuthor: account.isAuthor,
  ownsRun,
  ownsStatus: () => false,
  progress,
  inline,
  hidden,
  request: () => ({ via: 'comment', body: '@greptileai review' }),
  reviewsUnasked,
};
