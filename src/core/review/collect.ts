import type { Facts, Review, Thread } from '../facts.js';
import type { Finding } from '../finding.js';
import { issueBody } from '../gate/text.js';
import { GATE } from '../gate/verdict.js';
import { keyOf } from '../hash.js';
import { commandIn } from '../inbox/commands.js';
import { markerOf } from '../record/read-marker.js';
import type { HiddenRemark, Remark, ReviewBot } from '../review-bot.js';
import { oneLine } from '../words.js';
import { unwithdrawnChangeRequests } from './opinions.js';
import { isTrusted, verdictIn } from './trust.js';

export interface Collected extends Finding {
  /** Its thread is unresolved, or the review that hides it still stands. */
  isOpen: boolean;
}

const NOWHERE = { path: null, line: null, startLine: null, severity: null, suggestion: null };

/** Everything that these bots, and people with write access, have objected to. Nobody else's text gets in. */
export function collectFindings(facts: Facts, bots: readonly ReviewBot[]): Collected[] {
  const reviewById = new Map<string | null, Review>(facts.reviews.map((review) => [review.id, review]));
  const all = [
    ...facts.threads.flatMap((thread) => {
      // An adapter needs only the review that opened the thread, and each reply adds another to search through.
      const review = reviewById.get(thread.comments[0].reviewId);
      return fromThread(thread, { ...facts, reviews: review ? [review] : [] }, bots) ?? [];
    }),
    ...bots.flatMap((bot) => bot.hidden(facts).map((remark) => fromHidden(remark, bot.id, bot))),
    ...changeRequests(facts).map((review) => fromChangeRequest(review)),
    ...gateFindings(facts),
  ];
  // Two reviews of one commit can hide the same finding, and only one of them stands.
  const byId = new Map<string, Collected>();
  for (const finding of all) if (!byId.get(finding.id)?.isOpen) byId.set(finding.id, finding);
  return [...byId.values()];
}

function changeRequests(facts: Facts): Review[] {
  return unwithdrawnChangeRequests(facts).filter(
    (review) => review.body.trim() !== '' && !verdictIn(review, facts),
  );
}

/** Only the newest verdict on the head stands, and only one that asks for rework is for a round to answer. */
function gateFindings(facts: Facts): Collected[] {
  const verdicts = facts.reviews.flatMap((review) => {
    const verdict = verdictIn(review, facts);
    return verdict ? [{ ...verdict, url: review.url }] : [];
  });
  const newest = verdicts.findLast(({ sha }) => sha === facts.pull.head);
  return verdicts
    .filter(({ verdict }) => verdict === 'rework')
    .flatMap((verdict) =>
      verdict.issues.map((issue) => {
        const remark = { ...NOWHERE, path: issue.path, line: issue.line, body: issueBody(issue) };
        return fromHidden(
          { ...remark, commit: verdict.sha, url: verdict.url, standing: verdict === newest },
          GATE,
          null,
        );
      }),
    );
}

function fromThread(thread: Thread, facts: Facts, bots: readonly ReviewBot[]): Collected | null {
  const [first, ...later] = thread.comments;
  const bot = bots.find((candidate) => candidate.isAuthor(first.author));
  const remark = bot
    ? bot.inline(thread, facts)
    : isTrusted(first.author, facts) && personsRemark(first.body);
  if (!remark || (!bot && !first.body.trim().includes('\n') && commandIn(first.body))) return null;

  const line = thread.line ?? thread.originalLine;
  const origin = { commit: first.commit, startLine: thread.originalStartLine, line: thread.originalLine };
  // The lines of a comment on the left side are the base's, so a suggestion has nothing to replace.
  const suggestion = thread.side === 'RIGHT' ? remark.suggestion : null;
  return {
    ...described({ ...remark, suggestion }, thread.path, origin),
    id: `f${keyOf(thread.id)}`,
    bot: bot?.id ?? null,
    author: first.author.login,
    line,
    url: first.url,
    hidden: false,
    threadId: thread.id,
    isOpen: !thread.isResolved,
    replies: later
      .filter(
        (reply) => isTrusted(reply.author, facts) && !markerOf(reply, facts.viewer) && !commandIn(reply.body),
      )
      .map(({ id, author, body }) => ({ id, author: author.login, body })),
  };
}

function fromHidden(remark: HiddenRemark, author: string, bot: ReviewBot | null): Collected {
  const { path, line, startLine, commit, url, body, standing, warning } = remark;
  return {
    ...described(remark, path, { commit, startLine, line }),
    // With the commit, a finding that comes back after its fix is a new one.
    id: `f${keyOf(author, commit, path, line, body)}`,
    bot: bot?.id ?? null,
    author,
    line,
    url,
    hidden: true,
    threadId: null,
    isOpen: standing,
    replies: [],
    ...(warning === undefined ? {} : { warning }),
  };
}

function fromChangeRequest({ author, body, commit, url }: Review): Collected {
  return fromHidden({ ...NOWHERE, body, commit, url, standing: true }, author.login, null);
}

function personsRemark(body: string): Remark {
  const blocks = [...body.replaceAll('\r\n', '\n').matchAll(/^(`{3,})suggestion *\n([^]*?)\n?^\1 *$/gm)];
  return { body, severity: null, suggestion: blocks.length === 1 ? (blocks[0]?.[2] ?? null) : null };
}

type Described = Remark & Pick<Finding, 'path' | 'origin' | 'commit' | 'title' | 'fingerprint' | 'remedy'>;

function described(remark: Remark, path: string | null, origin: Finding['origin']): Described {
  const { body, severity, suggestion } = remark;
  const { commit, startLine, line } = origin;
  const firstLine = body.split('\n').find((text) => /\p{L}/u.test(text) && !text.startsWith('```')) ?? '';
  return {
    body,
    severity,
    suggestion,
    path,
    origin,
    commit,
    title: oneLine(firstLine.replace(/^#+ |\*\*/g, ''), 100),
    fingerprint: keyOf(
      path,
      body
        .toLowerCase()
        .replace(/[\s*_`.,]+/g, ' ')
        .trim(),
    ),
    remedy: suggestion === null ? null : keyOf(path, commit, startLine ?? line, line, suggestion),
  };
}
