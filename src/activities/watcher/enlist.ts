import { Context as Activity } from '@temporalio/activity';
import { messageOf } from '../../core/errors.js';
import type { Facts } from '../../core/facts.js';
import { backstopFor } from '../../core/watcher/pace.js';
import { expectedSweep, LAST_THREADS } from '../../github/watch/sweep.js';
import type { Context } from '../context.js';

const POLLS_BEYOND_SWEEP = 30;

/**
 * Called after each full read. Returns how long the run may sleep, because it is nudged when anything changes from
 * these facts; or 0 if it must poll by itself.
 */
export async function enlist({ ref, settings, memory }: Context, facts: Facts): Promise<number> {
  const { pull, unreadable } = facts;
  if (pull.state !== 'open') return 0;
  const { number, ...repo } = ref;
  const { poll, write } = settings.wait;
  const enlistment = {
    number,
    head: pull.head,
    base: pull.base,
    unreadable,
    poll,
    isPaced: write > 0,
    mindsBase: mindsBase(facts),
    expected: expectedSweep(facts),
  };
  const { client, log } = Activity.current();
  try {
    const watched = await memory.recruiter.join(client, repo, enlistment);
    if (watched === 0 || !isWatchable(facts)) return 0;
    // A sweep sees only the last threads, and nothing else tells that an older one was resolved.
    return facts.threads.length > LAST_THREADS ? POLLS_BEYOND_SWEEP * poll : backstopFor(watched, poll);
  } catch (error) {
    log.warn(`The run polls by itself, since its watcher cannot be reached: ${messageOf(error)}`);
    return 0;
  }
}

function mindsBase({ pull, checkRuns, statuses }: Facts): boolean {
  const outcomes = [...checkRuns.map(({ conclusion }) => conclusion), ...statuses.map(({ state }) => state)];
  const isRed = outcomes.some((outcome) => ['failure', 'error', 'timed_out'].includes(outcome ?? ''));
  return isRed || pull.mergeable === 'conflicting' || pull.mergeState === 'behind';
}

/** These states end without a sign that a glance is sure to catch, or lie beyond what it reads. */
function isWatchable({ pull, truncated }: Facts): boolean {
  const isLagging = pull.branchTip !== null && pull.branchTip !== pull.head;
  const isUnknown = pull.mergeable === 'unknown' || pull.mergeState === 'unknown';
  return !isLagging && !isUnknown && pull.queueState === null && truncated.length === 0;
}
