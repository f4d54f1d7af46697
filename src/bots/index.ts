import type { ReviewBot } from '../core/pull/reviewers/review-bot.js';
import { bugbot } from './bugbot/index.js';
import { claude } from './claude/index.js';
import { codeql } from './codeql/index.js';
import { coderabbit } from './coderabbit/index.js';
import { codex } from './codex/index.js';
import { copilot } from './copilot/index.js';
import { cubic } from './cubic/index.js';
import { devin } from './devin/index.js';
import { gemini } from './gemini/index.js';
import { greptile } from './greptile/index.js';
import { qodo } from './qodo/index.js';
import { sourcery } from './sourcery/index.js';

export const BOTS: readonly ReviewBot[] = [
  copilot,
  coderabbit,
  codex,
  greptile,
  gemini,
  bugbot,
  sourcery,
  claude,
  codeql,
  devin,
  cubic,
  qodo,
];
