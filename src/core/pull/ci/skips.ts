// Most skipped jobs are meant to be skipped, as by a path filter. This file finds those that may hide untested code.
import { groupBy } from '../../group-by.js';
import type { Pull } from '../facts.js';
import type { CheckRow } from './checks.js';
import { dependsOn, fileOf, isNamedAfter, needs, skipsOnlyDrafts } from './jobs.js';
import type { WorkflowFile } from './workflow-file.js';

export function markDoubtfulSkips(rows: CheckRow[], pull: Pull, workflows: WorkflowFile[]): void {
  const current = rows.filter(({ exclusion }) => exclusion !== 'superseded');
  const ran = current.filter(
    ({ state, exclusion }) => exclusion === null && state !== 'skipped' && state !== 'missing',
  );
  const byRun = groupBy(current, ({ run }) => run?.id);
  for (const row of current.filter(({ state, exclusion }) => state === 'skipped' && exclusion === null)) {
    if (ran.some(({ name }) => isNamedAfter(name, row.name))) continue;
    const siblings = row.run ? (byRun.get(row.run.id) ?? []) : [row];
    const file = fileOf(row.workflowRun, workflows);
    const doubt = doubtAbout(row, siblings, file, { isDraft: pull.isDraft, hasAnyRun: ran.length > 0 });
    // A person's decision holds however often the job is skipped again on this commit.
    if (doubt !== null) Object.assign(row, { doubt, key: `skipped ${row.name}` });
  }
}

function doubtAbout(
  { name, isRequired }: CheckRow,
  siblings: CheckRow[],
  file: WorkflowFile | undefined,
  { isDraft, hasAnyRun }: { isDraft: boolean; hasAnyRun: boolean },
): string | null {
  const causes = siblings.filter(
    (other) => other.state === 'failed' && needs(name, other.name, file) !== false,
  );
  if (causes.some(({ exclusion }) => exclusion === null)) return null;
  if (causes[0]) return `was skipped after ${causes[0].name} failed, which does not count`;

  const isRunSkipped = siblings.every(({ state }) => state === 'skipped');
  if (isDraft && (dependsOn('draft', name, file) ?? isRunSkipped))
    return 'was skipped, and the pull request is a draft';
  const followsSkip = siblings.some((other) => other.state === 'skipped' && needs(name, other.name, file));
  if (isRunSkipped ? dependsOn('draftAlone', name, file) : skipsOnlyDrafts(name, file) && !followsSkip)
    return 'was skipped while the pull request was a draft';
  if (dependsOn('eventAlone', name, file) === true)
    return 'was skipped for the event that started it, and has not run otherwise';
  const mayBeNeeded = dependsOn('choice', name, file) !== false || dependsOn('event', name, file) !== false;
  if (!isRunSkipped || !mayBeNeeded) return null;
  if (isRequired) return 'is required, and was skipped';
  return hasAnyRun ? null : 'was skipped, and no other check ran';
}
