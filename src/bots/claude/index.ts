import type { ReviewBot } from '../../core/review-bot.js';
import { hidden, inline } from './findings.js';
import { account, ownsRun } from './identity.js';
import { progress, reviewsUnasked } from './progress.js';

export const claude: ReviewBot = {
  id: 'claude',
  name: 'Claude',
  isAuthor: account.isAuthor,
  ownsRun,
  ownsStatus: () => false,
  needsAnnotations: (run) => ownsRun(run) && run.status === 'completed',
  progress,
  inline,
  hidden,
  // Without "once", every later push would be reviewed and billed.
  request: () => ({ via: 'comment', body: '@claude review once' }),
  reviewsUnasked,
};
