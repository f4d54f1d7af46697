import type { ReviewBot } from '../../core/pull/reviewers/review-bot.js';
import { hidden, inline } from './findings.js';
import { account, ownsRun, REVIEWER } from './identity.js';
import { progress } from './progress.js';

export const copilot: ReviewBot = {
  id: 'copilot',
  name: 'Copilot',
  isAuthor: account.isAuthor,
  ownsRun,
  ownsStatus: () => false,
  progress,
  inline,
  hidden,
  // Copilot is never asked in a comment, because a mention starts its coding agent.
  request: () => ({ via: 'reviewer', login: `${REVIEWER}[bot]` }),
  reviewsUnasked: ({ rules: { copilotReviews: rule }, pull }) =>
    rule !== null && rule.onPush && (rule.drafts || !pull.isDraft),
};
