import { z } from 'zod';
import type { CheckFacts } from '../core/pull/ci/checks.js';
import type { CheckRun, CommitStatus } from '../core/pull/facts.js';
import { author } from './values.js';

/** One push can hold several commits, of which only the last has checks. */
const COMMITS = 12;

/** The fields of a pull request that name the checks of its last commits. */
export const RECENT_CHECKS = `commits(last: ${COMMITS}) { nodes { commit { oid statusCheckRollup { contexts(first: 100) { nodes {
  ... on CheckRun { name conclusion checkSuite { app { slug } workflowRun { event workflow { name resourcePath } } } }
  ... on StatusContext { context state creator { __typename login } }
} } } } } }`;

/** One job of an Actions workflow on an earlier commit. */
export interface EarlierJob {
  workflow: string;
  /** The name of the workflow's file, without its folder. */
  file: string;
  event: string;
  conclusion: string | null;
}

export interface EarlierChecks extends CheckFacts {
  sha: string;
  jobs: EarlierJob[];
}

const workflowRun = z.object({
  event: z.string(),
  workflow: z.object({ name: z.string(), resourcePath: z.string() }),
});
const lowerCase = z.string().toLowerCase();
const checkRun = z
  .object({
    name: z.string(),
    conclusion: lowerCase.nullable(),
    checkSuite: z.object({
      app: z.object({ slug: z.string() }).nullable(),
      workflowRun: workflowRun.nullable(),
    }),
  })
  .transform(({ name, conclusion, checkSuite }): CheckRun & Pick<typeof checkSuite, 'workflowRun'> => ({
    workflowRun: checkSuite.workflowRun,
    ...{ id: 0, name, conclusion, app: checkSuite.app?.slug ?? null, suiteId: null, url: null },
    ...{ status: conclusion === null ? 'queued' : 'completed', startedAt: null, completedAt: null },
    ...{ output: { title: '', summary: '', text: '' }, annotations: [] },
  }));
const status = z
  .object({
    context: z.string(),
    state: lowerCase.pipe(z.enum(['error', 'failure', 'pending', 'success']).catch('pending')),
    creator: author,
  })
  .transform((fields): CommitStatus => ({ ...fields, description: '', updatedAt: 0, url: null }));

const rollup = z.object({ contexts: z.object({ nodes: z.array(z.union([checkRun, status]).nullable()) }) });

/** The checks of each commit that has any, oldest first. Only their names, senders and outcomes are filled in. */
export const recentChecks = z
  .object({
    commits: z.object({
      nodes: z.array(
        z.object({ commit: z.object({ oid: z.string(), statusCheckRollup: rollup.nullable() }) }),
      ),
    }),
  })
  .transform(({ commits }) =>
    commits.nodes.flatMap(({ commit }): EarlierChecks[] => {
      const nodes = commit.statusCheckRollup?.contexts.nodes.filter((node) => node !== null) ?? [];
      const checkRuns = nodes.filter((node) => 'name' in node);
      const statuses = nodes.filter((node) => 'context' in node);
      const jobs = checkRuns.flatMap(({ conclusion, workflowRun: run }) => {
        const file = run?.workflow.resourcePath.split('/').at(-1) ?? '';
        return run ? { workflow: run.workflow.name, file, event: run.event, conclusion } : [];
      });
      return nodes.length > 0 ? [{ sha: commit.oid, jobs, checkRuns, statuses, workflowRuns: [] }] : [];
    }),
  );
