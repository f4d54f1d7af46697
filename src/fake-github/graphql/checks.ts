import type { Token } from '../model/accounts.js';
import { WorkflowRun, type CheckRun, type CheckSuite, type CommitStatus } from '../model/checks.js';
import { nodeId, timestamp } from '../model/format.js';
import type { Repo } from '../model/repo.js';
import { actorNode } from './actors.js';
import { byId, connection, type Node, type Page } from './connection.js';

/** The fields of a commit that tell about its checks. */
export function checkFields(repo: Repo, sha: string, token: Token): Node {
  const guarded = (permission: 'checks:read' | 'statuses:read', node: Node): Node | Error =>
    token.allows(permission) || !repo.isPrivate ? node : token.refusal();

  const statusNode = (status: CommitStatus): Node | Error =>
    guarded('statuses:read', {
      __typename: 'StatusContext',
      id: nodeId('SC', status.id),
      context: status.context,
      state: status.state.toUpperCase(),
      creator: actorNode(status.creator),
      description: status.description ?? null,
      createdAt: timestamp(status.createdAt),
    });

  const runNode = (run: CheckRun): Node | Error =>
    guarded('checks:read', {
      __typename: 'CheckRun',
      id: nodeId('CR', run.id),
      name: run.name,
      conclusion: run.conclusion?.toUpperCase() ?? null,
      checkSuite: { app: { slug: run.suite.app }, workflowRun: workflowRunNode(run.suite) },
      status: run.status.toUpperCase(),
      title: run.result.output?.title ?? null,
    });

  const suiteNode = (suite: CheckSuite): Node | Error =>
    guarded('checks:read', { createdAt: timestamp(suite.createdAt) });

  return {
    checkSuites: (args: Page) => connection(repo.suitesOn(sha), args, suiteNode, (suite) => suite.suiteId),
    statusCheckRollup: () => {
      // GitHub leaves Copilot's check run out of the status rollup.
      const isShown = ({ suite }: CheckRun): boolean =>
        !(suite instanceof WorkflowRun && suite.event === 'dynamic');
      const runs = repo.checkRunsOn(sha).filter(isShown);
      const statuses = repo.statusesOn(sha);
      const contexts = [...runs, ...statuses];
      if (contexts.length === 0) return null;
      return {
        contexts: (args: Page) => ({
          ...connection(
            contexts,
            args,
            (each) => ('context' in each ? statusNode(each) : runNode(each)),
            byId,
          ),
          checkRunCountsByState: countsOf(runs.map(({ status, conclusion }) => conclusion ?? status)),
          statusContextCountsByState: countsOf(statuses.map(({ state }) => state)),
        }),
      };
    },
  };
}

function workflowRunNode(suite: CheckSuite): Node | null {
  if (!(suite instanceof WorkflowRun)) return null;
  const resourcePath = `/${suite.repo.fullName}/actions/workflows/${suite.path.split('/').at(-1) ?? ''}`;
  return { event: suite.event, workflow: { name: suite.name, resourcePath } };
}

function countsOf(states: string[]): Node[] {
  // The schema's enum has no state for a run that is only requested.
  const names = states.map((state) => (state === 'requested' ? 'QUEUED' : state.toUpperCase()));
  return [...new Set(names)].map((state) => ({
    state,
    count: names.filter((name) => name === state).length,
  }));
}
