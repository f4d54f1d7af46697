// Reads from a workflow file what togreen needs to know: when it runs, and why one of its jobs may be skipped.
import { parse } from 'yaml';
import { z } from 'zod';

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
export type Filters = z.infer<typeof filters>;

const trigger = z.union([filters, z.enum(['', '~', 'null']).transform((): Filters => ({}))]).optional();
const triggers = z.object({ pull_request: trigger, pull_request_target: trigger, push: trigger });
const job = z.object({
  name: z.string().optional(),
  if: z.string().optional(),
  needs: list.default([]),
  'continue-on-error': z.string().default('false'),
});
const workflow = z.object({
  name: z.string().optional(),
  on: z.union([
    list.transform((events) => triggers.parse(Object.fromEntries(events.map((name) => [name, {}])))),
    triggers,
  ]),
  jobs: z.record(z.string(), job).catch({}),
});

export interface WorkflowFile {
  path: string;
  name: string;
  /** This is null if the file cannot be parsed. */
  triggers: z.infer<typeof triggers> | null;
  jobs: Job[];
}

export interface Job {
  id: string;
  /** The name of its check runs. It may hold expressions, and GitHub adds the values of a matrix to it. */
  name: string;
  /** The ids of all jobs that it waits for, directly or not. */
  needs: string[];
  /** Its own `if`, or an empty text. */
  condition: string;
  /** The `if` of this job and of those that it needs. */
  conditions: string[];
  /** Its `continue-on-error`. An expression may hold for only some jobs of a matrix. */
  mayFail: 'always' | 'sometimes' | 'never';
}

export function parseWorkflow(path: string, text: string): WorkflowFile {
  const parsed = readYaml(text);
  const jobs = new Map(Object.entries(parsed?.jobs ?? {}));
  return {
    path,
    name: parsed?.name ?? path,
    triggers: parsed?.on ?? null,
    jobs: [...jobs].map(
      ([id, { name = id, if: condition = '', needs: direct, 'continue-on-error': allowed }]) => {
        // A loop over a set also visits what is added to it meanwhile.
        const needs = new Set(direct);
        for (const needed of needs) for (const further of jobs.get(needed)?.needs ?? []) needs.add(further);
        const conditions = [id, ...needs].flatMap((one) => jobs.get(one)?.if ?? []);
        const mayFail = /^true$/i.test(allowed) ? 'always' : /^false$/i.test(allowed) ? 'never' : 'sometimes';
        return { id, name, needs: [...needs], condition, conditions, mayFail };
      },
    ),
  };
}

function readYaml(text: string): z.infer<typeof workflow> | null {
  try {
    // Every scalar stays a string, so that a branch named `1.10` is not the number 1.1.
    return workflow.parse(parse(text, { schema: 'failsafe', logLevel: 'error' }));
  } catch {
    return null;
  }
}
