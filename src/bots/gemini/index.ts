import type { ReviewBot } from '../../core/pull/reviewers/review-bot.js';
import { hidden, inline } from './findings.js';
import { account } from './identity.js';
import { progress } from './progress.js';

export const gemini: ReviewBot = {
  id: 'gemini',
  name: 'Gemini Code Assist',
  isAuthor: account.isAuthor,
  ownsRun: () => false,
  ownsStatus: () => false,
  progress,
  inline,
  hidden,
  request: () => ({ via: 'comment', body: '/gemini review' }),
  reviewsUnasked: () => false,
};
