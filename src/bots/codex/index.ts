import type { ReviewBot } from '../../core/pull/reviewers/review-bot.js';
import { hidden, inline } from './findings.js';
import { account, REQUEST } from './identity.js';
import { progress, reviewsUnasked } from './progress.js';

export const codex: ReviewBot = {
  id: 'codex',
  name: 'Codex',
  ignoresApps: true,
  isAuthor: account.isAuthor,
  reviewsByReacting: true,
  ownsRun: () => false,
  ownsStatus: () => false,
  progress,
  inline,
  hidden,
  request: () => ({ via: 'comment', body: REQUEST }),
  reviewsUnasked,
};
