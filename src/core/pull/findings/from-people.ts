import { keyOf } from '../../hash.js';
import { commandIn } from '../comment-commands.js';
import { type Facts, isSameAccount, type Post, type Thread } from '../facts.js';
import type { Finding } from '../finding.js';
import { markerIn, verdictIn } from '../record/read-marker.js';
import { unwithdrawnChangeRequests } from '../reviewers/opinions.js';
import type { Remark } from '../reviewers/review-bot.js';
import { isTrusted } from '../trust.js';
import { EMPTY_REMARK, hiddenFinding, threadFinding } from './build.js';
import type { Sorted } from './from-bots.js';
import { asksNothing, isHold } from './remarks.js';

/**
 * Reads the posts of people with write access. Anyone else's text is left out, so that it never reaches an agent.
 * @param fromBots the bots' findings, which bring along the replies in their threads
 */
export function sortPeoplesPosts(facts: Facts, fromBots: Finding[] = []): Sorted {
  const threads = facts.threads.filter(({ comments: [first] }) => !first.author.isBot);
  const isHeard = ({ comments: [first] }: Thread): boolean => isTrusted(first.author, facts);
  const fromThreads = threads.filter(isHeard).flatMap((thread) => fromThread(thread, facts) ?? []);
  const read = new Set([...fromBots, ...fromThreads].map(({ threadId }) => threadId));
  const findings = [...fromThreads, ...changeRequests(facts), ...remarks(facts, read)];
  return {
    findings: findings.map((finding) => (isHold(finding.body) ? { ...finding, askPerson: 'hold' } : finding)),
    setAside: threads
      .filter((thread) => !thread.isResolved && !isHeard(thread))
      .map(({ comments: [{ author, url }] }) => ({ why: 'no_write_access', author: author.login, url })),
  };
}

function fromThread(thread: Thread, facts: Facts): Finding | null {
  const [{ body }] = thread.comments;
  if (!body.trim().includes('\n') && commandIn(body)) return null;
  const finding = threadFinding(thread, remarkOf(body), null, facts);
  return [{ body }, ...finding.replies].every((post) => asksNothing(post.body)) ? null : finding;
}

function remarkOf(body: string): Remark {
  const blocks = [...body.replaceAll('\r\n', '\n').matchAll(/^(`{3,})suggestion *\n([^]*?)\n?^\1 *$/gm)];
  return { body, severity: null, suggestion: blocks.length === 1 ? (blocks[0]?.[2] ?? null) : null };
}

function changeRequests(facts: Facts): Finding[] {
  return unwithdrawnChangeRequests(facts)
    .filter((review) => review.body.trim() !== '' && !verdictIn(review, facts))
    .map(({ author, body, commit, url }) =>
      hiddenFinding({ ...EMPTY_REMARK, body, commit, url, standing: true }, author.login, null),
    );
}

/**
 * Comments in the conversation, the bodies of reviews that ask for no changes, holds among any thread's replies, and
 * the replies in an open thread that is no finding, such as a stranger's.
 */
function remarks(facts: Facts, readThreads: Set<string | null>): Finding[] {
  const reviews = facts.reviews.filter(({ state }) => state !== 'CHANGES_REQUESTED' && state !== 'PENDING');
  const approvedAt = new Map(
    reviews
      .filter(({ state }) => state === 'APPROVED')
      .map((one) => [one.author.login, one.submittedAt ?? 0]),
  );
  const holdsInThreads = facts.threads
    .flatMap(({ comments }) => comments.slice(1))
    .filter(({ author, body }) => !author.isBot && isHold(body));
  const otherReplies = facts.threads
    .filter(({ id, isResolved }) => !isResolved && !readThreads.has(id))
    .flatMap(({ path, originalLine: line, comments: [{ commit }, ...replies] }) =>
      replies
        .filter(({ body }) => !isHold(body))
        .map((post) => ({ post, at: post.createdAt, commit, path, line })),
    );
  const posts = [
    ...otherReplies,
    ...facts.comments.map((post) => ({ post, at: post.updatedAt, commit: null })),
    ...holdsInThreads.map((post) => ({ post, at: post.createdAt, commit: null })),
    ...reviews.map((post) => ({ post, at: post.submittedAt ?? facts.readAt, commit: post.commit })),
  ];
  return posts
    .filter(({ post }) => isColleaguesRemark(post, facts))
    .map(({ post, at, ...place }) => {
      const { id, author, body, url } = post;
      // An approval settles what its author wrote before it, and not its own body.
      const standing = at >= (approvedAt.get(author.login) ?? 0);
      // The same words in a later post are a new remark, and so is an edit.
      const idText = keyOf(id, body);
      const remark = { ...EMPTY_REMARK, ...place, body, idText, url, standing };
      const finding = hiddenFinding(remark, author.login, null);
      // A push can dismiss an approval, and GitHub then shows it like a change request that a maintainer has overruled.
      const isDismissed = standing && 'state' in post && post.state === 'DISMISSED' && !isHold(body);
      return isDismissed ? { ...finding, isOpen: false, isDismissed } : finding;
    });
}

/** A marker shows a post by any togreen, also a colleague's, so that two of them never answer each other. */
function isColleaguesRemark({ author, body }: Post, facts: Facts): boolean {
  const isOperator = isSameAccount(author, facts.viewer);
  return isTrusted(author, facts) && !isOperator && !asksNothing(body) && !markerIn(body);
}
