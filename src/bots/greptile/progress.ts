import type { Facts } from '../../core/pull/facts.js';
import type { Progress } from '../../core/pull/reviewers/review-bot.js';
import type { Waits } from '../../core/settings.js';
import { noticeSigns, obstacleIn, type Notices } from '../parsing/notices.js';
import { countIn } from '../parsing/remarks.js';
import {
  eyesSigns,
  landed,
  reviewSign,
  runSigns,
  settling,
  inconclusive,
  unknownReview,
  unreviewedRun,
  progressFrom,
  type Sign,
} from '../parsing/signs.js';
import { account, ownsRun, summariesOf, TALLY } from './identity.js';

const REQUEST = /^@greptile/;
const REPORT = /<!-- greptile_(?:summary|outside_diff) -->|Greptile Summary/;

export const NOTICES: Notices = [
  [/has reached the \d+-credit limit|Your trial has ended/, 'quota'],
  [/Greptile encountered an error while reviewing/, 'error'],
  [/Too many files changed for review/, 'size'],
  [/No reviewable files|excluded authors list|disables reviews/, 'refused'],
  [/<!-- greptile-status -->[^]{0,200}Skipped:/, 'skipped'],
];

/** A review counts only if it opened a thread or counts its comments. An empty one just carries a reply. */
function reviewSigns(facts: Facts): Sign[] {
  const withThreads = new Set(account.threads(facts).map(({ comments: [first] }) => first.reviewId));
  return account
    .reviews(facts)
    .filter(({ commit, body }) => commit === facts.pull.head && !obstacleIn(body, NOTICES))
    .flatMap((review) => {
      if (withThreads.has(review.id) || TALLY.test(review.body)) return [reviewSign(review, facts)];
      return review.body.trim() === '' ? [] : [unknownReview(review, facts)];
    });
}

export function progress(facts: Facts, { settle }: Pick<Waits, 'settle'>): Progress {
  const summaries = summariesOf(facts);
  const ofHead = summaries.filter(({ commit }) => commit === facts.pull.head);
  const verdicts = [
    ...reviewSigns(facts),
    ...ofHead.map(({ editedAt }) =>
      editedAt === null
        ? inconclusive(
            facts.pull.pushedAt,
            'Only the description, which the author can edit, names the head as reviewed.',
          )
        : landed(editedAt, 'Its summary names the head as last reviewed.'),
    ),
  ];
  const posts = [...account.reviews(facts), ...account.comments(facts)].filter(
    ({ body }) => !REPORT.test(body),
  );

  const runs = runSigns(facts, ownsRun, (run, at) => {
    const { summary, title } = run.output;
    // The run also fails on a low confidence score, after a real review.
    const hasPosted = verdicts.some(
      (sign) => sign.progress.state === 'landed' && sign.at >= (run.startedAt ?? at),
    );
    if (hasPosted) return [];
    if (countIn(summary, /\b(\d{1,9}) files? reviewed/) === 0) {
      return [unreviewedRun(run, at, obstacleIn(`${title}\n${summary}`, NOTICES))];
    }
    const reviewed = landed(at, `Run ${run.id} says that it reviewed the head.`);
    if (ofHead.length > 0) return [reviewed];
    const isContradicted = summaries.some(({ commit }) => commit !== null);
    const doubt = inconclusive(at, `Run ${run.id} is done, but its summary names an older commit.`);
    return settling(at, facts, settle, [isContradicted ? doubt : reviewed]);
  });

  return progressFrom([
    ...verdicts,
    ...runs,
    ...noticeSigns(posts, NOTICES, facts),
    ...eyesSigns(account, facts),
  ]);
}

/**
 * Whether Greptile reviews each push is a setting. It is on if there are more reviews than the first and the
 * requested ones.
 */
export function reviewsUnasked(facts: Facts): boolean {
  const requests = facts.comments.filter(({ body }) => REQUEST.test(body)).length;
  return (
    !facts.pull.isDraft &&
    summariesOf(facts).some(({ body }) => countIn(body, /Reviews \((\d+)\)/) > requests + 1)
  );
}
