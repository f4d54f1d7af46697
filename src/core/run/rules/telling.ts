import { keyOf } from '../../hash.js';
import { withMarker } from '../../record/marker.js';
import type { Settings } from '../../settings.js';
import type { Snapshot } from '../../snapshot.js';
import { autoMergeWarning } from '../../texts/auto-merge.js';
import { quoteLine } from '../../texts/quote.js';
import { concernsOf } from '../concerns.js';
import type { Ledger } from '../ledger.js';
import { isGreen, type Situation } from '../situation.js';
import { act, type Step } from '../step.js';

/**
 * A green status lets a merge through, so it goes as soon as it is untrue or cannot be told, also while the run
 * is held. It is given only at the green ending.
 */
export function withdrawStatus(
  snapshot: Snapshot,
  { head }: Ledger,
  settings: Settings,
  situation: Situation | null,
): Step | null {
  const sha = situation?.head.sha ?? snapshot.pull.head;
  const shown = (head?.sha === sha ? head.status : undefined) ?? snapshot.ownStatus;
  const mayBeGreen = settings.status && shown !== null && shown !== 'pending';
  return mayBeGreen && !(situation && isGreen(situation)) ? markPending(sha) : null;
}

export function publishStatus(situation: Situation): Step | null {
  const { settings, snapshot, head } = situation;
  const isUnmarked = (head.status ?? snapshot.ownStatus) === null;
  return settings.status && isUnmarked && !isGreen(situation) ? markPending(head.sha) : null;
}

function markPending(sha: string): Step {
  const description = 'Reviews, CI or findings are still open on this commit.';
  return act('setStatus', 'marking the commit as pending', { sha, state: 'pending', description });
}

/** Cap overrides, and whatever a person should hear on the pull request itself. */
export function sayOnce(situation: Situation): Step | null {
  const { ledger, snapshot } = situation;
  const overrides = ledger.overrides.map((override) => {
    const text = `**togreen:** the round cap is now ${override.to} (cap=${override.from} overridden by user on round ${override.round}).`;
    return withMarker(text, { kind: 'cap', key: keyOf('cap', override.to), ...override });
  });
  const concerns = concernsOf(situation).flatMap(({ text, key }) =>
    key === undefined
      ? []
      : withMarker(`**togreen needs a person.** ${quoteLine(text, 3000)}`, { kind: 'note', key }),
  );
  const warnings = autoMergeWarning(snapshot.pull).map((text) =>
    withMarker(`**togreen:** ${text}`, { kind: 'note', key: keyOf('auto-merge') }),
  );

  const posting = [...overrides, ...warnings, ...concerns].find(({ key }) => !ledger.said.includes(key));
  return posting ? act('comment', 'commenting on the pull request', posting, null) : null;
}
