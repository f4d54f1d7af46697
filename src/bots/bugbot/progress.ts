import type { Facts } from '../../core/pull/facts.js';
import type { Progress } from '../../core/pull/reviewers/review-bot.js';
import type { Waits } from '../../core/settings.js';
import { noticeSigns, obstacleIn } from '../parsing/notices.js';
import {
  eyesSigns,
  landed,
  reviewSign,
  runSigns,
  settling,
  unknownReview,
  unreviewedRun,
  progressFrom,
} from '../parsing/signs.js';
import { account, CLEAN, FOUND, isVerdict, NOTICES, ownsRun, reviewsOf } from './identity.js';

const REQUEST = /^(?:bugbot run|@?cursor review)/i;

export function progress(facts: Facts, { settle }: Pick<Waits, 'settle'>): Progress {
  const reviews = reviewsOf(facts)
    .filter(({ commit }) => commit === facts.pull.head)
    .map((review) => (isVerdict(review) ? reviewSign : unknownReview)(review, facts));

  // The run is neutral both with findings and after an error, so its text decides.
  const runs = runSigns(facts, ownsRun, (run, at) => {
    const text = `${run.output.title}\n${run.output.summary}`;
    const obstacle = obstacleIn(text, NOTICES);
    const reviewed = landed(at, `Run ${run.id} says that it reviewed the head.`);
    if (obstacle) return [unreviewedRun(run, at, obstacle)];
    if (FOUND.test(text)) return reviews.length > 0 ? [reviewed] : settling(at, facts, settle, [reviewed]);
    if (CLEAN.test(text)) return [reviewed];
    return [
      run.conclusion === 'success'
        ? { ...reviewed, yieldsToNoticeSince: run.startedAt ?? at }
        : unreviewedRun(run, at),
    ];
  });

  const posts = [...account.reviews(facts), ...account.comments(facts)].filter(({ body }) =>
    /bugbot/i.test(body),
  );
  // Cursor's agents react too, so only a reaction to a request for Bugbot counts.
  const requests = {
    ...facts,
    reactions: [],
    comments: facts.comments.filter(({ body }) => REQUEST.test(body)),
  };
  return progressFrom([
    ...reviews,
    ...runs,
    ...noticeSigns(posts, NOTICES, facts),
    ...eyesSigns(account, requests),
  ]);
}

/** By default, Bugbot reviews and bills every push. */
export function reviewsUnasked({ pull }: Facts): boolean {
  return !pull.isDraft;
}
