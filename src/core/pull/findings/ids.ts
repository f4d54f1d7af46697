/*
 * Markers, trailers and running workflows store these hashes, so every release must compute the same ones.
 */
import { keyOf } from '../../hash.js';
import type { HiddenRemark, Remark } from '../reviewers/review-bot.js';

export function threadFindingId(threadId: string): string {
  return `f${keyOf(threadId)}`;
}

/** The id includes the commit, so a finding that comes back after its fix counts as a new one. */
export function hiddenFindingId(author: string, { commit, path, line, body, idText }: HiddenRemark): string {
  return `f${keyOf(author, commit, path, line, idText ?? body)}`;
}

export function fingerprintOf(path: string | null, { body, idText }: Remark): string {
  const words = (idText ?? body).toLowerCase().replace(/[\s*_`.,]+/g, ' ');
  return keyOf(path, words.trim());
}
