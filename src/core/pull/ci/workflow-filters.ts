import { filterMatcher } from './filter-pattern.js';
import type { Filters, WorkflowFile } from './workflow-file.js';

/** The parts of a pull request that a workflow's branch and path filters are matched against. */
export interface PullChanges {
  base: string;
  branch: string;
  isFork: boolean;
  /** Null stands for files that pass every path filter. */
  changedFiles: string[] | null;
}

/** These types of `pull_request` event run a workflow on a new head. */
const NEW_HEAD_TYPES = ['opened', 'synchronize', 'reopened', 'ready_for_review'];
/** GitHub matches a path filter against no more files than this. */
const MOST_FILTERED_FILES = 300;

/** Tells whether a workflow may run for this pull request. A file that cannot be parsed is assumed to. */
export function mayRun({ triggers }: WorkflowFile, { base, branch, changedFiles }: PullChanges): boolean {
  if (triggers === null) return true;
  const forPull = (it: Filters): boolean =>
    (it.types?.some((type) => NEW_HEAD_TYPES.includes(type)) ?? true) && passes(it, base, changedFiles);
  return (
    [triggers.pull_request, triggers.pull_request_target].some((it) => it !== undefined && forPull(it)) ||
    (triggers.push !== undefined &&
      !isForTagsOnly(triggers.push) &&
      passes(triggers.push, branch, changedFiles))
  );
}

/** Tells whether a workflow runs on every head of this pull request, however that head was pushed. */
export function mustRun({ triggers }: WorkflowFile, changes: PullChanges): boolean {
  const { base, branch, isFork, changedFiles } = changes;
  const forPull = (it: Filters): boolean =>
    ['opened', 'synchronize'].every((type) => it.types?.includes(type) ?? true) &&
    passes(it, base, changedFiles) &&
    !(filtersPaths(it) && (changedFiles?.length ?? 0) > MOST_FILTERED_FILES);
  // The path filter of a push is matched against the pushed commits alone, which nothing records.
  const forPush = (it: Filters): boolean =>
    !isFork && !isForTagsOnly(it) && !filtersPaths(it) && passes(it, branch, null);
  return (
    (triggers?.pull_request !== undefined && forPull(triggers.pull_request)) ||
    (triggers?.push !== undefined && forPush(triggers.push))
  );
}

function filtersPaths(it: Filters): boolean {
  return (it.paths ?? it['paths-ignore']) !== undefined;
}

function isForTagsOnly(it: Filters): boolean {
  return (it.tags ?? it['tags-ignore']) !== undefined && (it.branches ?? it['branches-ignore']) === undefined;
}

function passes(it: Filters, branch: string, files: string[] | null): boolean {
  return (
    passesFilter(it.branches, it['branches-ignore'], [branch]) &&
    (files === null || passesFilter(it.paths, it['paths-ignore'], files))
  );
}

function passesFilter(wanted: string[] | undefined, ignored: string[] | undefined, names: string[]): boolean {
  if (wanted?.length) return names.some(filterMatcher(wanted));
  return !ignored?.length || !names.every(filterMatcher(ignored));
}
