import type { Reviewer } from '../review/gate.js';
import type { Waits } from '../settings.js';
import { clockTime } from '../words.js';
import type { HeadState, ReviewWatch } from './ledger.js';

/** What is to be done about one reviewer at this head. */
export type ReviewStanding = { reviewer: Reviewer } & Standing;

type Standing =
  | { kind: 'landed' }
  | { kind: 'wait'; until: number; why?: string }
  | { kind: 'ask'; isRetry: boolean; answers?: string; after?: string }
  | {
      kind: 'stuck';
      cause: string;
      /** The same cause is said only once, whatever the head. */ topic?: string;
    };

/** A bot that names a time to wait gets asked this often on one head, at most. */
const MOST_ASKS = 6;

export function standingOf(reviewer: Reviewer, head: HeadState, now: number, wait: Waits): ReviewStanding {
  const watch = head.reviews[reviewer.bot] ?? { since: head.since, asks: 0, retries: 0 };
  return { reviewer, ...judge(reviewer, watch, head.isForgiven, now, watch.since + wait.review) };
}

function judge(
  reviewer: Reviewer,
  watch: ReviewWatch,
  isForgiven: boolean,
  now: number,
  deadline: number,
): Standing {
  const { progress, name } = reviewer;
  const evidence = progress.evidence[0] ?? '';
  const awaited = (until = deadline): Standing =>
    now < deadline
      ? { kind: 'wait', until: Math.min(until, deadline) }
      : onceMore(watch, `${name} did not review in time.`);
  const requested = (): Standing =>
    watch.requestFailed === undefined
      ? awaited()
      : { kind: 'stuck', cause: `${name} could not be asked to review. ${watch.requestFailed}` };

  switch (progress.state) {
    case 'landed':
      return { kind: 'landed' };
    case 'running':
      return awaited(progress.until);
    case 'inconclusive':
      return now < deadline
        ? { kind: 'wait', until: deadline }
        : { kind: 'stuck', cause: `It cannot be told whether ${name} has reviewed. ${evidence}` };
    case 'not_started':
      if (watch.asks > 0) return requested();
      return reviewer.reviewsUnasked && now < deadline && !isForgiven
        ? { kind: 'wait', until: deadline }
        : { kind: 'ask', isRetry: false };
    default:
  }

  const answers = progress.occurrence;
  if (watch.answered === answers) return requested();
  const cause = `${name} has not reviewed. ${evidence}`;
  if (progress.state !== 'unavailable' || progress.obstacle === 'error')
    return onceMore(watch, cause, answers);
  if (progress.obstacle === 'skipped' && watch.asks === 0) return { kind: 'ask', isRetry: false, answers };
  if (progress.obstacle === 'skipped') return onceMore(watch, cause, answers);
  if (progress.obstacle === 'rate_limit' && watch.asks < MOST_ASKS) {
    const until = progress.retryAt ?? deadline;
    return now < until
      ? { kind: 'wait', until, why: `rate limited until ${clockTime(until)}` }
      : { kind: 'ask', isRetry: false, answers, after: `${name} was rate limited.` };
  }
  return isForgiven && watch.asks === 0
    ? { kind: 'ask', isRetry: false, answers }
    : { kind: 'stuck', cause, topic: progress.obstacle };
}

function onceMore(watch: ReviewWatch, cause: string, answers = watch.answered): Standing {
  return watch.retries === 0
    ? { kind: 'ask', isRetry: true, answers, after: cause }
    : { kind: 'stuck', cause };
}
