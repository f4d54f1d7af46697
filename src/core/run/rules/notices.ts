import { keyOf } from '../../hash.js';
import { withMarker } from '../../pull/record/marker.js';
import type { Settings } from '../../settings.js';
import type { Snapshot } from '../../pull/snapshot.js';
import { autoMergeWarning } from '../auto-merge.js';
import { quoteLine } from '../../quote.js';
import { findReasons } from '../find-reasons.js';
import type { Ledger } from '../ledger.js';
import { isGreen, type RuleInput } from '../rule-input.js';
import { commentKeysOf } from '../reason-keys.js';
import { act, type Step } from '../step.js';
import { reasonText } from '../texts/reasons.js';

/**
 * A green status lets a merge through, so it goes as soon as it is untrue or cannot be told, also while the run
 * is held. It is given only at the green ending.
 */
export function withdrawStatus(
  snapshot: Snapshot,
  { head }: Ledger,
  settings: Settings,
  input: RuleInput | null,
): Step | null {
  const sha = input?.head.sha ?? snapshot.pull.head;
  const shown = (head?.sha === sha ? head.status : undefined) ?? snapshot.ownStatus;
  const mayBeGreen = settings.status && shown !== null && shown !== 'pending';
  return mayBeGreen && !(input && isGreen(input)) ? markPending(sha) : null;
}

export function publishStatus(input: RuleInput): Step | null {
  const { settings, snapshot, head } = input;
  const isUnmarked = (head.status ?? snapshot.ownStatus) === null;
  return settings.status && isUnmarked && !isGreen(input) ? markPending(head.sha) : null;
}

function markPending(sha: string): Step {
  const description = 'Reviews, CI or findings are still open on this commit.';
  return act('setStatus', 'marking the commit as pending', { sha, state: 'pending', description });
}

/** Posts each notice once: a raised cap, a warning about auto-merge, or a reason why a person is needed. */
export function postNotices(input: RuleInput): Step | null {
  const { ledger, snapshot } = input;
  const overrides = ledger.overrides.map((override) => {
    const text = `**togreen:** the round cap is now ${override.to} (cap=${override.from} overridden by user on round ${override.round}).`;
    return withMarker(text, { kind: 'cap', key: keyOf('cap', override.to), ...override });
  });
  const needs = findReasons(input).flatMap((reason) => {
    const keys = commentKeysOf(reason);
    if (!keys || ledger.said.some((key) => key === keys.formerKey)) return [];
    const text = `**togreen needs a person.** ${quoteLine(reasonText(reason), 3000)}`;
    return withMarker(text, { kind: 'note', key: keys.key });
  });
  const warnings = autoMergeWarning(snapshot.pull).map((text) =>
    withMarker(`**togreen:** ${text}`, { kind: 'note', key: keyOf('auto-merge') }),
  );

  const posting = [...overrides, ...warnings, ...needs].find(({ key }) => !ledger.said.includes(key));
  return posting ? act('comment', 'commenting on the pull request', posting, null) : null;
}
