import { causeIn, type Diagnosis, siblingAtFault } from '../../core/pull/ci/cause.js';
import type { Check } from '../../core/pull/ci/checks.js';
import { fileOf } from '../../core/pull/ci/jobs.js';
import { checkTable } from '../../core/pull/ci/table.js';
import type { Given, Result } from '../../core/run/actions.js';
import { type Context, recentReading } from '../context.js';
import { BaseChecks } from './base-checks.js';
import { readFailure } from './read-failure.js';

/** Finds out why each of these checks failed. */
export async function diagnose(
  context: Context,
  { head, checks }: Given<'diagnose'>,
): Promise<Result<'diagnose'>> {
  const reading = await recentReading(context, head);
  const expected = await context.memory.expectedCi.read(context.pull, reading);
  const failed = checkTable(reading, context.settings, expected).filter(
    ({ state, exclusion }) => state === 'failed' && exclusion !== 'superseded',
  );
  const base = new BaseChecks(context, reading);

  const diagnoseOne = async (check: Check): Promise<Diagnosis> => {
    const run = reading.facts.workflowRuns.find(({ id }) => id === check.run?.id) ?? null;
    const sibling = siblingAtFault(check, failed, fileOf(run, expected.workflows));
    if (sibling) return { kind: 'sibling', of: sibling.name };
    const cause = causeIn(check, await readFailure(context, reading, check));
    const mayBeBase = cause.kind === 'real' || cause.kind === 'unreadable';
    return (mayBeBase ? await base.blame(check) : null) ?? cause;
  };
  const diagnoses: Result<'diagnose'> = {};
  for (const check of checks) diagnoses[check.key] = await diagnoseOne(check);
  return diagnoses;
}
