import type { Check } from '../ci/reading.js';
import { placeOf } from '../finding.js';
import { keyOf } from '../hash.js';
import { counted, listed, oneLine, shortSha } from '../words.js';
import { sliceOf } from './entries.js';
import { isDeclined } from './repairs.js';
import { hasRoomTo } from './room.js';
import {
  gateVerdict,
  hasNoVerdict,
  isOverruledByPerson,
  isReadyForGate,
  reopenedThreads,
  type Situation,
} from './situation.js';

/** Something that only a person can move. One with a key is also said on the pull request, once. */
export interface Concern {
  text: string;
  key?: string;
}

export const MOST_BRANCH_UPDATES = 5;
const MOST_FINDINGS_NAMED = 20;

export function concernsOf(situation: Situation): Concern[] {
  return [aboutReviewers, aboutCi, aboutBase, aboutRoom, aboutFindings, aboutGate].flatMap((about) =>
    about(situation),
  );
}

function aboutReviewers(situation: Situation): Concern[] {
  const { reviews, head, snapshot } = situation;
  if (hasNoVerdict(situation)) {
    const text =
      'No review bot is active in this repository, so there is no verdict. ' +
      'Cancel the run, and drive again with `--reviewers copilot` or another bot, or with `--reviewers none` to go on without.';
    return [{ text }];
  }
  return reviews.flatMap((review) => {
    if (review.kind !== 'stuck') return [];
    const next = `Ask for the review at ${snapshot.pull.url}, or run \`togreen resume\` to have it asked again.`;
    return {
      text: `${review.cause} ${next}`,
      key: keyOf('stuck', review.reviewer.bot, review.topic ?? head.sha),
    };
  });
}

function aboutCi(situation: Situation): Concern[] {
  const { ci, head, snapshot } = situation;
  if (ci.state === 'pending') return [];
  const isStalled = ci.state === 'stalled' && snapshot.pull.mergeable !== 'conflicting';
  const texts = [
    ...(isStalled ? [`CI has no verdict on ${shortSha(head.sha)}: ${ci.detail}.`] : []),
    ...ci.failed.flatMap((check) => failureText(check, situation) ?? []),
  ];
  return texts.length > 0 ? [{ text: texts.join(' '), key: keyOf('ci', head.sha, ...texts) }] : [];
}

function failureText(check: Check, situation: Situation): string | null {
  const { head, snapshot, ledger } = situation;
  const diagnosis = head.diagnoses[check.key];
  switch (diagnosis?.kind) {
    case 'base_too':
      return `${check.name} fails on ${snapshot.pull.base} too, so it is not fixed here.`;
    case 'unreadable':
      return `${check.name} failed, and its log cannot be read: ${diagnosis.cause}`;
    case 'infrastructure': {
      const refusal = check.run && head.reruns[check.run.id]?.refused;
      if (refusal) return `${check.name} could not be rerun: ${refusal}`;
      const isRerunComing = rerunnable(situation).some(({ run }) => run?.id === check.run?.id);
      return isRerunComing ? null : `${check.name} was cancelled or failed outside the code. Rerun it.`;
    }
    case 'real':
      return isDeclined(ledger, 'ci') ? `${check.name} still fails.` : null;
    case undefined:
      return null;
  }
}

/** A second attempt shows that this head has had its rerun, also to a run that has just begun. */
export function rerunnable({ ci, head, settings }: Situation): Check[] {
  if (!settings.rerunCi) return [];
  return ci.failed.filter(
    ({ key, run }) =>
      head.diagnoses[key]?.kind === 'infrastructure' && run?.attempt === 1 && !head.reruns[run.id],
  );
}

function aboutBase({ snapshot: { pull }, head, ledger, now, settings }: Situation): Concern[] {
  const isOverdue = (since: number): boolean => now >= since + settings.wait.checks;
  if (pull.mergeable === 'unknown' && isOverdue(head.unknownSince ?? now)) {
    return [
      { text: `GitHub has not said whether the branch merges into ${pull.base}. Look at ${pull.url}.` },
    ];
  }
  if (pull.mergeable === 'conflicting' && isDeclined(ledger, 'conflict')) {
    return [{ text: `The branch still conflicts with ${pull.base}.` }];
  }
  if (pull.mergeState !== 'behind') return [];
  const cause =
    head.update?.refused ??
    (head.update && isOverdue(head.update.at) ? 'GitHub accepted the update and did not make it.' : null) ??
    (ledger.branchUpdates >= MOST_BRANCH_UPDATES
      ? `${pull.base} moves faster than it can be reviewed.`
      : null);
  const text = `The branch must be up to date with ${pull.base}, and could not be updated: ${cause ?? ''}`;
  return cause === null ? [] : [{ text, key: keyOf('behind', head.sha) }];
}

function aboutRoom({ entries, ledger }: Situation): Concern[] {
  const untouched = entries.filter(({ stage }) => stage === 'collected' || stage === 'accepted');
  if (untouched.length === 0 || hasRoomTo('assess', ledger)) return [];
  const text =
    `This run can hold no more, with ${counted(untouched.length, 'finding')} still to do. ` +
    'After `togreen cancel`, `togreen drive` goes on from what the pull request records.';
  return [{ text }];
}

function aboutFindings(situation: Situation): Concern[] {
  const { entries, ledger } = situation;
  const texts = entries.flatMap(({ finding, outcome, follows, kind }) => {
    const what = `${finding.id} (${kind === 'review' ? placeOf(finding) : finding.title})`;
    if (sliceOf(ledger, finding.id)?.approval === 'awaited') return `The fix for ${what} waits for approval.`;
    const isLeftOpen = outcome?.disposition === 'left_open' && follows === undefined;
    return isLeftOpen ? `${what} is left open: ${oneLine(outcome.note, 300)}` : [];
  });
  const rest = texts.splice(MOST_FINDINGS_NAMED);
  const reopened = reopenedThreads(situation).map(({ finding }) => finding.id);
  return [
    ...texts,
    ...(rest.length > 0 ? [`${counted(rest.length, 'more finding')} wait for a person.`] : []),
    ...(reopened.length > 0
      ? [`Someone reopened the thread of ${listed(reopened)}. Say there what is missing, or resolve it.`]
      : []),
  ].map((text) => ({ text }));
}

function aboutGate(situation: Situation): Concern[] {
  const verdict = situation.settings.gate ? gateVerdict(situation) : undefined;
  const again = 'Push a change, or run `togreen resume` to have it reviewed again.';
  if (verdict?.verdict === 'human')
    return [{ text: `The review gate asks for a person. ${verdict.reason ?? ''} ${again}` }];
  if (verdict?.verdict !== 'rework' || !isReadyForGate(situation) || isOverruledByPerson(situation))
    return [];
  const text = `The review gate asked for changes, and the round made none. If you agree, settle each of its findings with \`togreen done\`. ${again}`;
  return [{ text, key: keyOf('deadlock', verdict.key) }];
}
