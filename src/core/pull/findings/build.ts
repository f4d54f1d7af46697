// Makes findings from remarks, whoever wrote them.
import { keyOf } from '../../hash.js';
import { commandIn } from '../comment-commands.js';
import type { Facts, Post, Thread } from '../facts.js';
import { type Finding, isSettled } from '../finding.js';
import { markerOf } from '../record/read-marker.js';
import type { HiddenRemark, Remark } from '../reviewers/review-bot.js';
import { isTrusted } from '../trust.js';
import { fingerprintOf, hiddenFindingId, threadFindingId } from './ids.js';
import { asksNothing } from './remarks.js';
import { titleOf } from './title.js';

export const EMPTY_REMARK = { path: null, line: null, startLine: null, severity: null, suggestion: null };

/** @param bot the id of the bot that opened the thread, or null for a person */
export function threadFinding(thread: Thread, remark: Remark, bot: string | null, facts: Facts): Finding {
  const [first] = thread.comments;
  const replies = repliesIn(thread, facts);
  // The operator and the pull request's author steer togreen with their replies. Anyone else is a reviewer.
  const colleague = replies.findLast(
    ({ author }) => author !== facts.viewer.login && author !== facts.pull.author.login,
  );
  return completeFinding({
    body: remark.body,
    severity: remark.severity,
    // A comment on the left side of the diff is about the base's lines, so its suggestion cannot be applied.
    suggestion: thread.side === 'RIGHT' ? remark.suggestion : null,
    path: thread.path,
    origin: { commit: first.commit, startLine: thread.originalStartLine, line: thread.originalLine },
    id: threadFindingId(thread.id),
    fingerprint: fingerprintOf(thread.path, remark),
    bot,
    author: first.author.login,
    line: thread.line ?? thread.originalLine,
    url: first.url,
    hidden: false,
    threadId: thread.id,
    isOpen: !thread.isResolved,
    replies,
    ...(bot !== null && colleague && { joinedBy: colleague.author }),
  });
}

/** Thanks for an answer that settled the finding are left out, since a reply has the finding assessed again. */
function repliesIn({ comments: [, ...later] }: Thread, facts: Facts): Finding['replies'] {
  const markers = later.map((reply) => markerOf(reply, facts.viewer));
  const answers = markers.map((marker) => (marker?.kind === 'reply' ? marker : null));
  const isThanks = ({ id, body }: Post, index: number): boolean =>
    isSettled(answers.slice(0, index).findLast(Boolean)?.disposition) &&
    asksNothing(body) &&
    // Earlier releases answered thanks, and their markers name that reply.
    !answers.some((answer) => answer?.heard === id);
  return later
    .filter(
      (reply, index) =>
        isTrusted(reply.author, facts) &&
        !markers[index] &&
        !commandIn(reply.body) &&
        !isThanks(reply, index),
    )
    .map(({ id, author, body }) => ({ id, author: author.login, body }));
}

export function hiddenFinding(remark: HiddenRemark, author: string, bot: string | null): Finding {
  const { path, line, startLine, commit, url, body, severity, suggestion, standing, warning, declared } =
    remark;
  return completeFinding({
    body,
    severity,
    suggestion,
    path,
    origin: { commit, startLine, line },
    id: hiddenFindingId(author, remark),
    fingerprint: fingerprintOf(path, remark),
    bot,
    author,
    line,
    url,
    hidden: true,
    threadId: null,
    isOpen: standing,
    replies: [],
    ...(warning === undefined ? {} : { warning, declared }),
    ...(remark.askPerson && { askPerson: remark.askPerson }),
  });
}

/** Adds the fields that follow from a finding's text and place. */
function completeFinding(given: Omit<Finding, 'commit' | 'title' | 'remedy'>): Finding {
  const { body, suggestion, path } = given;
  const { commit, startLine, line } = given.origin;
  return {
    ...given,
    commit,
    title: titleOf(body),
    remedy: suggestion === null ? null : keyOf(path, commit, startLine ?? line, line, suggestion),
  };
}
