// Works out what CI is expected to report on the head. Each request is made only when its answer matters.
import type { CheckFacts } from '../core/pull/ci/checks.js';
import { type CiOutlook, type ExpectedCi, hasStarted, NOTHING_EXPECTED } from '../core/pull/ci/expected.js';
import { type CiReading, ciResultsOf } from '../core/pull/ci/table.js';
import type { WorkflowFile } from '../core/pull/ci/workflow-file.js';
import { mayRun, mustRun, type PullChanges } from '../core/pull/ci/workflow-filters.js';
import { finalBaseOf } from '../core/pull/facts.js';
import { nameOf } from '../core/pull-ref.js';
import { unique } from '../core/words.js';
import { readChecks } from '../github/checks.js';
import type { PullContext } from '../github/client.js';
import type { EarlierJob } from '../github/earlier-checks.js';
import { ExpiringCache } from '../github/expiring-cache.js';
import { MAX_CHANGED_FILES, readChangedFiles } from '../github/files.js';
import {
  readDisabledWorkflows,
  readWorkflows,
  readWorkflowsAndEarlierChecks,
  WORKFLOWS_FOLDER,
} from '../github/workflows.js';

/** The checks of these apps come from a workflow, or only after certain files have changed. */
const CONDITIONAL_APPS = ['github-actions', 'dependabot', 'github-advanced-security'];
const LIFETIME_MS = 10 * 60_000;

type WorkflowName = Pick<WorkflowFile, 'path' | 'name'>;

/** Keeps the answers, since a run asks at each read of its pull request. */
export class ExpectedCiReader {
  readonly #ofHead = new ExpiringCache<
    Pick<ExpectedCi, 'workflows' | 'ranEarlier'> & { owed: WorkflowName[] }
  >({ max: 2000 });
  readonly #applying = new ExpiringCache<string[]>({ max: 2000 });
  readonly #disabled = new ExpiringCache<string[]>({ max: 1000, ttl: LIFETIME_MS });
  readonly #outlooks = new ExpiringCache<CiOutlook>({ max: 1000, ttl: LIFETIME_MS });

  async read(pull: PullContext, reading: CiReading): Promise<ExpectedCi> {
    const { facts } = reading;
    if (facts.pull.state !== 'open') return NOTHING_EXPECTED;
    const key = `${nameOf(pull.ref)} ${facts.pull.head} ${facts.pull.base} ${finalBaseOf(facts.pull)}`;
    const unfiltered = { ...facts.pull, base: finalBaseOf(facts.pull), changedFiles: null };
    const { workflows, ranEarlier, owed } = await this.#ofHead.obtain(key, async () => {
      const { workflows, earlier } = await readWorkflowsAndEarlierChecks(pull, facts.pull.head);
      const unmet = owedWorkflows(earlier?.jobs ?? [], workflows, unfiltered);
      const owed = await withoutRetired(pull, reading, unmet, workflows);
      return { workflows, owed, ranEarlier: earlier ? outsideChecks(reading, earlier) : [] };
    });

    const isAbsent = (file: WorkflowName): boolean =>
      !facts.unreadable.includes('workflowRuns') && !hasStarted(file, facts);
    const due = workflows.filter((file) => isAbsent(file) && mustRun(file, unfiltered));
    const applying =
      due.length > 0 ? await this.#applying.obtain(key, () => readApplying(pull, reading, workflows)) : [];
    const certain = due.filter(({ path }) => applying.includes(path));
    const others = owed.filter((file) => isAbsent(file) && !certain.some(({ path }) => path === file.path));
    const disabled =
      certain.length + others.length > 0
        ? await this.#disabled.obtain(key, () => readDisabledWorkflows(pull))
        : [];
    const isEnabled = ({ path }: WorkflowName): boolean => !disabled.includes(path);

    const outlook =
      ciResultsOf(reading, facts).length > 0
        ? 'unknown'
        : await this.#outlooks.obtain(key, () => readOutlook(pull, reading, workflows));
    const earlier =
      facts.unreadable.length > 0 ? [] : [...ranEarlier, ...others.filter(isEnabled).map(({ name }) => name)];
    return { outlook, workflows, notStarted: certain.filter(isEnabled), ranEarlier: earlier };
  }
}

/**
 * Returns the workflows of an earlier head that this one needs too, whatever their filters say: those that had not
 * passed, and those whose file is gone.
 */
function owedWorkflows(jobs: EarlierJob[], workflows: WorkflowFile[], changes: PullChanges): WorkflowName[] {
  const owed = jobs.flatMap(({ workflow: name, file, event, conclusion }) => {
    const path = `${WORKFLOWS_FOLDER}/${file}`;
    const now = workflows.find((one) => one.path === path);
    const hasRun = ['push', 'pull_request'].includes(event) && conclusion !== 'skipped';
    const hasPassed = conclusion === 'success' || conclusion === 'neutral';
    return hasRun && (!now || (!hasPassed && mayRun(now, changes))) ? { path, name } : [];
  });
  return [...new Map(owed.map((one) => [one.path, one])).values()];
}

/** A workflow that neither the head nor the base has is not missed, as after a merge of the base that removed it. */
async function withoutRetired(
  pull: PullContext,
  { facts }: CiReading,
  owed: WorkflowName[],
  workflows: WorkflowFile[],
): Promise<WorkflowName[]> {
  const isIn = (files: WorkflowFile[]) => (one: WorkflowName) => files.some(({ path }) => path === one.path);
  if (facts.pull.baseTip === null || owed.every(isIn(workflows))) return owed;
  return owed.filter(isIn([...workflows, ...(await readWorkflows(pull, facts.pull.baseTip))]));
}

function outsideChecks(reading: CiReading, { checkRuns, statuses }: CheckFacts): string[] {
  const outside = {
    checkRuns: checkRuns.filter(({ app }) => !CONDITIONAL_APPS.includes(app ?? '')),
    statuses: statuses.filter(({ creator }) => !CONDITIONAL_APPS.includes(creator?.login ?? '')),
    workflowRuns: [],
  };
  const ran = ciResultsOf(reading, outside).filter(
    ({ conclusion }) => conclusion !== 'neutral' && conclusion !== 'skipped',
  );
  return unique(ran.map(({ name }) => name));
}

/** Returns the paths of the workflows that must run. GitHub runs them from the test merge, so the base has a say. */
async function readApplying(
  pull: PullContext,
  { facts }: CiReading,
  workflows: WorkflowFile[],
): Promise<string[]> {
  const changes = {
    ...facts.pull,
    base: finalBaseOf(facts.pull),
    changedFiles: await readChangedFiles(pull),
  };
  const applying = workflows.filter((file) => mustRun(file, changes));
  const { baseTip } = facts.pull;
  const isWorthReading = baseTip !== null && applying.some((file) => !hasStarted(file, facts));
  const onBase = isWorthReading ? await readWorkflows(pull, baseTip) : workflows;
  return applying
    .map(({ path }) => path)
    .filter(
      (path) =>
        changes.changedFiles.includes(path) ||
        onBase.some((file) => file.path === path && mustRun(file, changes)),
    );
}

/** Predicts whether CI will report on a head that has no checks yet, from the workflow files and the base's checks. */
async function readOutlook(pull: PullContext, reading: CiReading, own: WorkflowFile[]): Promise<CiOutlook> {
  const { baseTip } = reading.facts.pull;
  const [onBase, baseChecks] = await Promise.all([
    baseTip === null ? [] : readWorkflows(pull, baseTip),
    baseTip === null ? null : readChecks(pull, baseTip),
  ]);
  const workflows = [...own, ...onBase];
  if (workflows.length === 0)
    return baseChecks && ciResultsOf(reading, baseChecks).length > 0 ? 'expected' : 'unknown';

  const [changedFiles, disabled] = await Promise.all([readChangedFiles(pull), readDisabledWorkflows(pull)]);
  const changes = {
    ...reading.facts.pull,
    base: finalBaseOf(reading.facts.pull),
    changedFiles: changedFiles.length < MAX_CHANGED_FILES ? changedFiles : null,
  };
  const hasOtherCi = baseChecks !== null && outsideChecks(reading, baseChecks).length > 0;
  const mayStart = workflows.some((file) => !disabled.includes(file.path) && mayRun(file, changes));
  return hasOtherCi || mayStart ? 'expected' : 'filtered_out';
}
