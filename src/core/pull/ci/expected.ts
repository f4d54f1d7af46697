// What CI is expected to report on a head, and which of that is missing.
import type { Facts } from '../facts.js';
import { type CheckRow, missingRow } from './checks.js';
import { isCountedEvent } from './reported.js';
import type { WorkflowFile } from './workflow-file.js';

/**
 * Whether CI is going to report on a head that has no checks yet, judged from the workflow files and the base branch.
 * `filtered_out` means that there are workflows, but their branch and path filters all exclude this pull request.
 */
export type CiOutlook = 'expected' | 'filtered_out' | 'unknown';

/** What the repository shows of its CI, apart from the head's own checks. */
export interface ExpectedCi {
  /** This is `unknown` once a check has reported. */
  outlook: CiOutlook;
  /** The head's workflow files. */
  workflows: WorkflowFile[];
  /** The workflows that must run on this head, and have not started. */
  notStarted: WorkflowFile[];
  /** The names of the checks and workflows of the previous head that this one needs too. */
  ranEarlier: string[];
}

export const NOTHING_EXPECTED: ExpectedCi = {
  outlook: 'unknown',
  workflows: [],
  notStarted: [],
  ranEarlier: [],
};

const SKIP_INSTRUCTION = /\[(?:skip ci|ci skip|no ci|skip actions|actions skip)\]|^skip-checks: ?true$/im;

export function hasStarted(
  file: Pick<WorkflowFile, 'path'>,
  { workflowRuns }: Pick<Facts, 'workflowRuns'>,
): boolean {
  return workflowRuns.some(
    (run) => isCountedEvent(run) && run.event !== 'pull_request_review' && run.path === file.path,
  );
}

/** Returns a row for each check that is required or expected, and that is not among the reported ones. */
export function missingRows(reported: CheckRow[], facts: Facts, expected: ExpectedCi): CheckRow[] {
  // A job that a later run no longer has still meets a rule of GitHub's, if it passed.
  const isReport = ({ exclusion, state, checkRunId, run }: CheckRow): boolean =>
    (checkRunId !== null || run === null) &&
    exclusion !== 'other_event' &&
    (exclusion !== 'superseded' || state === 'passed');
  const names = new Set(reported.filter(isReport).map(({ name }) => name));
  const { requiredChecks } = facts.rules;
  const instruction = SKIP_INSTRUCTION.exec(facts.commits.at(-1)?.message ?? '')?.[0];
  const hint = instruction === undefined ? '' : ` (the commit's message says ${instruction})`;
  return [
    ...requiredChecks.filter((name) => !names.has(name)).map((name) => missingRow(name)),
    ...expected.notStarted.map(({ name }) =>
      missingRow(name, `applies to this commit, and has not started${hint}`),
    ),
    ...expected.ranEarlier
      .filter((name) => !names.has(name) && !requiredChecks.includes(name))
      .map((name) => missingRow(name, `ran on an earlier commit, and has not reported on this one${hint}`)),
  ];
}
