import { isInfrastructureFailure } from '../core/ci/failure-kind.js';
import { excerptLog } from '../core/ci/log-excerpt.js';
import type { Check } from '../core/ci/reading.js';
import { placeOf } from '../core/finding.js';
import { redact } from '../core/redact.js';
import type { Given, Result } from '../core/run/actions.js';
import type { Diagnosis } from '../core/run/ledger.js';
import { ciChecks, type Reading } from '../core/take-snapshot.js';
import { shorten } from '../core/words.js';
import { readAnnotations, readJobLog } from '../github/logs.js';
import { readChecks } from '../github/checks.js';
import { type Context, recentReading } from './context.js';

const LOG_CHARACTERS = 12_000;
const OUTPUT_CHARACTERS = 6000;

export async function diagnose(
  context: Context,
  { head, checks }: Given<'diagnose'>,
): Promise<Result<'diagnose'>> {
  const reading = await recentReading(context, head);
  const { baseTip } = reading.facts.pull;
  const onBase = baseTip === null ? [] : ciChecks(reading, await readChecks(context.pull, baseTip));
  const failsOnBase = ({ name }: Check): boolean =>
    onBase.some(
      (check) => check.name === name && check.state === 'failed' && check.conclusion !== 'cancelled',
    );

  const diagnoseOne = async (check: Check): Promise<Diagnosis> => {
    const { conclusion } = check;
    if (isInfrastructureFailure({ conclusion, log: null })) return { kind: 'infrastructure' };
    const failure = await readFailure(context, reading, check);
    if ('log' in failure && isInfrastructureFailure({ conclusion, log: failure.log }))
      return { kind: 'infrastructure' };
    if (failsOnBase(check)) return { kind: 'base_too' };
    return 'log' in failure ? { kind: 'real' } : { kind: 'unreadable', cause: `${failure.unavailable}.` };
  };
  const diagnoses: Result<'diagnose'> = {};
  for (const check of checks) diagnoses[check.key] = await diagnoseOne(check);
  return diagnoses;
}

/** What a failed check has to say: its annotations, its output and, for Actions, the relevant part of its log. */
export async function readFailure(
  { pull, access }: Context,
  { facts }: Reading,
  check: Check,
): Promise<{ log: string } | { unavailable: string }> {
  const run = facts.checkRuns.find(({ id }) => id === check.checkRunId);
  const parts = run
    ? [
        ...(await readAnnotations(pull, run.id)).map(
          (note) => `${placeOf(note)}: ${note.level}: ${note.message}`,
        ),
        ...Object.values(run.output),
      ]
    : [facts.statuses.find(({ context }) => context === check.name)?.description ?? ''];
  const output = shorten(redact(parts.filter(Boolean).join('\n'), [access.token]), OUTPUT_CHARACTERS);
  if (run?.app !== 'github-actions') {
    return output === ''
      ? { unavailable: `it gives no output; see ${check.url ?? 'its own page'}` }
      : { log: output };
  }
  const log = await readJobLog(pull, run.id, (chunks) => excerptLog(chunks, { maxChars: LOG_CHARACTERS }));
  return typeof log === 'string' ? { log: `${output}\n\n${redact(log, [access.token])}`.trim() } : log;
}
