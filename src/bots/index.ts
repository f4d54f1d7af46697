import type { ReviewBot } from '../core/review-bot.js';
import { copilot } from './copilot/index.js';

export const BOTS: readonly ReviewBot[] = [copilot];
