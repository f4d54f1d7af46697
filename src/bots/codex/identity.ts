import type { Facts } from '../../core/pull/facts.js';
import { accountOf } from '../parsing/account.js';
import { fullSha } from '../parsing/shas.js';

export const account = accountOf('chatgpt-codex-connector');

export const REQUEST = '@codex review';

export function isReport(body: string): boolean {
  return /^#+ \S{0,4} ?Codex Review *$/m.test(body.slice(0, 200));
}

/** The commit that a body says was reviewed, or else that its findings link to. */
export function commitNamedIn(body: string, facts: Facts): string | undefined {
  const match =
    /^\*\*Reviewed commit:\*\* `?([0-9a-f]{7,40})/m.exec(body) ??
    /^https:\/\/\S{1,200}?\/blob\/([0-9a-f]{40})\//m.exec(body);
  return match?.[1] && fullSha(match[1], facts);
}
