import type { ReviewBot } from '../../core/pull/reviewers/review-bot.js';
import { hidden, inline } from './findings.js';
import { account, ownsRun } from './identity.js';
import { isReviewing, progress, reviewsUnasked } from './progress.js';

export const claude: ReviewBot = {
  id: 'claude',
  name: 'Claude',
  ignoresApps: true,
  isAuthor: account.isAuthor,
  ownsRun,
  ownsStatus: () => false,
  needsAnnotations: (run) => ownsRun(run) && run.status === 'completed',
  isReviewing,
  progress,
  inline,
  hidden,
  // Without "once", every later push would be reviewed and billed.
  request: () => ({ via: 'comment', body: '@claude review once' }),
  reviewsUnasked,
};
