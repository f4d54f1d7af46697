// Finds the job of a workflow file behind a check run, and tells what its conditions depend on.
import type { WorkflowRun } from '../facts.js';
import type { Job, WorkflowFile } from './workflow-file.js';

export function fileOf(run: WorkflowRun | null, files: WorkflowFile[]): WorkflowFile | undefined {
  return files.find(({ path }) => path === run?.path);
}

/**
 * Whether a check run can come from the job with this name. GitHub fills in the expressions of a job's name, and adds
 * the values of its matrix or the job of a reusable workflow. It does none of that for a job that it skips.
 */
export function isNamedAfter(checkName: string, jobName: string): boolean {
  const [start = '', ...afterExpressions] = jobName.split('${{');
  if (afterExpressions.length === 0)
    return checkName === start || checkName.startsWith(`${start} (`) || checkName.startsWith(`${start} / `);
  const texts = afterExpressions.map((part) => part.slice(part.indexOf('}}') + 2));
  return checkName.startsWith(start) && texts.every((text) => checkName.includes(text));
}

/** Returns the jobs that a check run can come from. There are none if the file is unknown. */
export function jobsBehind(checkName: string, file: WorkflowFile | undefined): Job[] {
  const jobs = file?.jobs ?? [];
  const exact = jobs.filter(({ name }) => name === checkName);
  return exact.length > 0 ? exact : jobs.filter(({ name }) => isNamedAfter(checkName, name));
}

/** Whether one check's job waits for another's. It is undefined if the file does not tell. */
export function needs(
  checkName: string,
  otherName: string,
  file: WorkflowFile | undefined,
): boolean | undefined {
  const [jobs, others] = [jobsBehind(checkName, file), jobsBehind(otherName, file)];
  if (jobs.length === 0 || others.length === 0) return undefined;
  return jobs.some((job) => others.some(({ id }) => job.needs.includes(id)));
}

/** Whether two checks come from one job, as in a matrix. It is undefined if the file does not tell. */
export function isSameJob(
  checkName: string,
  otherName: string,
  file: WorkflowFile | undefined,
): boolean | undefined {
  const [jobs, others] = [jobsBehind(checkName, file), jobsBehind(otherName, file)];
  return jobs.length === 0 || others.length === 0 ? undefined : jobs.some((job) => others.includes(job));
}

/** Whether a check belongs to a reusable workflow, whose jobs are in another file. */
export function isInAnotherFile(checkName: string, file: WorkflowFile | undefined): boolean {
  return jobsBehind(checkName, file).some(({ name }) => checkName.startsWith(`${name} / `));
}

const SKIPS_DRAFTS = /!\s*github\.event\.pull_request\.draft|\.draft\s*(?:==\s*false|!=\s*true)/;

/**
 * What a job's `if` can depend on. The `…Alone` tests reject a condition with `&&`, since its other part may be what
 * skipped the job.
 */
const CONDITIONS = {
  /** People change these to ask for a job, or to waive it. */
  choice: (it: string): boolean => /pull_request\.(?:labels|title|body|draft)|head_commit\.message/.test(it),
  /** These differ between two runs on one commit. */
  event: (it: string): boolean => /github\.event\.(?:action|label|changes)/.test(it),
  /** It runs the job on every event but a few, such as `labeled`. */
  eventAlone: (it: string): boolean => /github\.event\.action\s*!=/.test(it) && !it.includes('&&'),
  draft: (it: string): boolean => SKIPS_DRAFTS.test(it),
  draftAlone: (it: string): boolean => SKIPS_DRAFTS.test(it) && !it.includes('&&'),
};

/** Whether a job's conditions depend on this. It is undefined if the file does not show them all. */
export function dependsOn(
  what: keyof typeof CONDITIONS,
  checkName: string,
  file: WorkflowFile | undefined,
): boolean | undefined {
  const jobs = jobsBehind(checkName, file);
  if (jobs.some(({ conditions }) => conditions.some(CONDITIONS[what]))) return true;
  return jobs.length === 0 || isInAnotherFile(checkName, file) ? undefined : false;
}

/** Whether a job's own condition skips it for a draft, and for nothing else. */
export function skipsOnlyDrafts(checkName: string, file: WorkflowFile | undefined): boolean {
  const jobs = jobsBehind(checkName, file);
  return jobs.length > 0 && jobs.every(({ condition }) => CONDITIONS.draftAlone(condition));
}
