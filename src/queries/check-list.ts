import type { Check, CheckRow } from '../core/pull/ci/checks.js';
import { EXCLUSION_TEXTS } from '../core/pull/ci/summary.js';
import { checkTable, type CiReading } from '../core/pull/ci/table.js';
import type { Settings } from '../core/settings.js';
import type { PullContext } from '../github/client.js';
import { ExpectedCiReader } from './expected-ci.js';

/** One line of the table of checks that `check --explain` and `why` show. */
export interface ListedCheck extends Pick<Check, 'name' | 'state' | 'isRequired' | 'url'> {
  /** The name of its Actions workflow, if it has one. */
  workflow: string | null;
  isCounted: boolean;
  /** Why it does not count, or why only a person can tell whether it is needed. */
  note: string | null;
}

export async function readCheckList(
  pull: PullContext,
  reading: CiReading,
  settings: Settings,
): Promise<ListedCheck[]> {
  return listChecks(checkTable(reading, settings, await new ExpectedCiReader().read(pull, reading)));
}

/** The checks that count come first. */
export function listChecks(rows: CheckRow[]): ListedCheck[] {
  const listed = rows.map(({ name, state, isRequired, url, workflowRun, exclusion, doubt }) => {
    const event = exclusion === 'other_event' ? ` (${workflowRun?.event})` : '';
    const note = exclusion
      ? `Not counted: ${EXCLUSION_TEXTS[exclusion]}${event}.`
      : doubt
        ? `It ${doubt}.`
        : null;
    return {
      name,
      workflow: workflowRun?.name ?? null,
      state,
      isRequired,
      isCounted: exclusion === null,
      note,
      url,
    };
  });
  return listed.sort((one, other) => Number(other.isCounted) - Number(one.isCounted));
}
