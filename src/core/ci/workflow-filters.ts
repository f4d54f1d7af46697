import { parse } from 'yaml';
import { z } from 'zod';
import { selector } from './filter-pattern.js';

export interface PullChanges {
  base: string;
  branch: string;
  changedFiles: string[];
}

const list = z.union([z.string().transform((one) => [one]), z.array(z.string())]);
const filters = z.object({
  types: list.optional(),
  branches: list.optional(),
  'branches-ignore': list.optional(),
  tags: list.optional(),
  'tags-ignore': list.optional(),
  paths: list.optional(),
  'paths-ignore': list.optional(),
});
type Filters = z.infer<typeof filters>;

const trigger = z.union([filters, z.enum(['', '~', 'null']).transform((): Filters => ({}))]).optional();
const triggers = z.object({ pull_request: trigger, pull_request_target: trigger, push: trigger });
const workflow = z.object({
  on: z.union([
    list.transform((events) => triggers.parse(Object.fromEntries(events.map((name) => [name, {}])))),
    triggers,
  ]),
});

/** The activities that bring a new head before a workflow. */
const HEAD_ACTIVITIES = ['opened', 'synchronize', 'reopened', 'ready_for_review'];

/** Whether a workflow file runs for this pull request. One that cannot be read is assumed to. */
export function workflowApplies(yamlText: string, { base, branch, changedFiles }: PullChanges): boolean {
  const on = readTriggers(yamlText);
  if (on === null) return true;
  const forPull = (it: Filters): boolean =>
    (it.types?.some((type) => HEAD_ACTIVITIES.includes(type)) ?? true) && passes(it, base, changedFiles);
  const forPush = (it: Filters): boolean => !isForTagsOnly(it) && passes(it, branch, changedFiles);
  return (
    [on.pull_request, on.pull_request_target].some((it) => it !== undefined && forPull(it)) ||
    (on.push !== undefined && forPush(on.push))
  );
}

function readTriggers(yamlText: string): z.infer<typeof triggers> | null {
  try {
    // Every scalar stays a string, so that a branch named `1.10` is not the number 1.1.
    return workflow.parse(parse(yamlText, { schema: 'failsafe', logLevel: 'error' })).on;
  } catch {
    return null;
  }
}

function isForTagsOnly(it: Filters): boolean {
  return (it.tags ?? it['tags-ignore']) !== undefined && (it.branches ?? it['branches-ignore']) === undefined;
}

function passes(it: Filters, branch: string, files: string[]): boolean {
  return admits(it.branches, it['branches-ignore'], [branch]) && admits(it.paths, it['paths-ignore'], files);
}

function admits(wanted: string[] | undefined, ignored: string[] | undefined, names: string[]): boolean {
  if (wanted?.length) return names.some(selector(wanted));
  return !ignored?.length || !names.every(selector(ignored));
}
