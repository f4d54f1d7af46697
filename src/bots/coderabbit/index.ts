import type { ReviewBot } from '../../core/pull/reviewers/review-bot.js';
import { hidden, inline } from './findings.js';
import { account, ownsRun, ownsStatus } from './identity.js';
import { needsFullReview, progress, reviewsUnasked } from './progress.js';

export const coderabbit: ReviewBot = {
  id: 'coderabbit',
  name: 'CodeRabbit',
  ignoresApps: true,
  isAuthor: account.isAuthor,
  ownsRun,
  ownsStatus,
  progress,
  inline,
  hidden,
  request: (facts) => ({
    via: 'comment',
    body: needsFullReview(facts) ? '@coderabbitai full review' : '@coderabbitai review',
  }),
  reviewsUnasked,
};
