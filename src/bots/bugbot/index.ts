import type { ReviewBot } from '../../core/pull/reviewers/review-bot.js';
import { hidden, inline } from './findings.js';
import { account, ownsRun } from './identity.js';
import { progress, reviewsUnasked } from './progress.js';

export const bugbot: ReviewBot = {
  id: 'bugbot',
  name: 'Cursor Bugbot',
  isAuthor: account.isAuthor,
  ownsRun,
  ownsStatus: () => false,
  progress,
  inline,
  hidden,
  request: () => ({ via: 'comment', body: 'bugbot run' }),
  reviewsUnasked,
};
