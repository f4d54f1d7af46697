import { keyOf } from '../../hash.js';
import { withMarker } from '../../record/marker.js';
import { listed, shortSha } from '../../words.js';
import { MOST_BRANCH_UPDATES, rerunnable } from '../concerns.js';
import { isOpen } from '../entries.js';
import { isGreen, isReviewInFlight, type Situation } from '../situation.js';
import { act, type Step } from '../step.js';

export function requestReviews({ reviews, limit, head, ledger, now, settings }: Situation): Step | null {
  const due = reviews.find((review) => review.kind === 'ask');
  const isHeadAboutToMove =
    head.update !== null && head.update.refused === undefined && now < head.update.at + settings.wait.checks;
  if (!due || limit || isHeadAboutToMove) return null;

  const { bot, name, request } = due.reviewer;
  const key = keyOf('request', bot, head.sha, head.reviews[bot]?.asks ?? 0, due.answers, ledger.resumes);
  const how =
    request.via === 'reviewer'
      ? { login: request.login, again: due.isRetry && due.reviewer.progress.state === 'running' }
      : withMarker(request.body, { kind: 'note', key });
  const { isRetry, answers, after } = due;
  const summary = `asking ${name} to review ${shortSha(head.sha)}`;
  return act('requestReview', summary, { bot, how }, { isRetry, answers, after });
}

export function diagnoseCi({ ci, head }: Situation): Step | null {
  const checks = ci.failed.filter(({ key }) => !head.diagnoses[key]);
  if (ci.state === 'pending' || checks.length === 0) return null;
  const summary = `reading why ${listed(checks.map(({ name }) => name))} failed`;
  return act('diagnose', summary, { head: head.sha, checks });
}

export function rerunCi(situation: Situation): Step | null {
  const [check] = situation.ci.state === 'pending' ? [] : rerunnable(situation);
  return check?.run ? act('rerun', `rerunning ${check.name}`, check.run) : null;
}

/** An update makes a head that needs CI and reviews again, so it waits until nothing else will move the head. */
export function updateBranch(situation: Situation): Step | null {
  const { snapshot, head, ledger, limit, entries, settings } = situation;
  if (snapshot.pull.mergeState !== 'behind' || head.update || limit) return null;
  if (ledger.branchUpdates >= MOST_BRANCH_UPDATES || isReviewInFlight(situation)) return null;
  if (entries.some((entry) => isOpen(entry) && entry.stage !== 'decided')) return null;
  const awaitsApproval = snapshot.blockers.some(({ kind }) => kind === 'approval_required');
  if (settings.merge !== 'off' && awaitsApproval && isGreen(situation)) return null;
  return act('updateBranch', `updating the branch from ${snapshot.pull.base}`, { head: head.sha });
}
