import type { Facts, Post } from '../facts.js';
import { keyOf } from '../hash.js';
import { markerOf } from '../record/read-marker.js';
import { isTrusted } from '../review/trust.js';
import { shorten } from '../words.js';

/** A `/togreen` line by someone with write access. */
export interface Command {
  /** Also the key of its acknowledgement. */
  key: string;
  by: string;
  url: string;
  at: number;
  words: string[];
  /** The thread that it was given in, whose finding it means unless it names one. */
  threadId: string | null;
  /** For an approval: the diff that the pull request showed for each finding by then. */
  shown: Record<string, string>;
}

const COMMAND = /^ {0,3}\/togreen(?:[ \t]+(.*))?$/i;
const FENCE = /^ {0,3}(`{3,}|~{3,})/;
const LONGEST = 2000;

/** The words of the first command that is the author's own: not quoted, in code or in an HTML comment. */
export function commandIn(body: string): string[] | null {
  if (!/\/togreen/i.test(body)) return null;
  const visible = body.replace(/<!--[^]*?(?:-->|$)|<(blockquote|pre|code|details)\b[^]*?(?:<\/\1>|$)/gi, '');
  let fence: string | null = null;
  let isQuoting = false;
  for (const line of visible.split(/\r?\n/)) {
    const mark = FENCE.exec(line)?.[1];
    // A line right under a quote belongs to it, until a blank one.
    isQuoting = line.trim() !== '' && (isQuoting || line.trimStart().startsWith('>'));
    if (fence !== null) {
      if (mark?.startsWith(fence)) fence = null;
    } else if (mark) {
      fence = mark;
    } else if (!isQuoting && COMMAND.test(line)) {
      return shorten(COMMAND.exec(line)?.[1] ?? '', LONGEST)
        .split(/\s+/)
        .filter(Boolean);
    }
  }
  return null;
}

/** Those that have no acknowledgement yet, oldest first. */
export function readCommands(facts: Facts, said: string[]): Command[] {
  const posts: { post: Post; at: number; threadId: string | null }[] = [
    ...facts.comments.map((post) => ({ post, at: post.createdAt, threadId: null })),
    ...facts.threads.flatMap(({ id, comments }) =>
      comments.map((post) => ({ post, at: post.createdAt, threadId: id })),
    ),
  ].sort((one, other) => one.at - other.at);

  const commands: Command[] = [];
  const shown: Command['shown'] = {};
  for (const { post, at, threadId } of posts) {
    const marker = markerOf(post, facts.viewer);
    if (marker?.kind === 'diff') shown[marker.id] = marker.digest;
    const words = marker || !isTrusted(post.author, facts) ? null : commandIn(post.body);
    const key = words && keyOf('command', threadId, post.id);
    if (!words || !key || said.includes(key)) continue;
    const isApproval = words[0]?.toLowerCase() === 'approve';
    commands.push({
      key,
      by: post.author.login,
      url: post.url,
      at,
      words,
      threadId,
      shown: isApproval ? { ...shown } : {},
    });
  }
  return commands;
}
