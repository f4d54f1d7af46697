import type { Token } from '../model/accounts.js';
import { passes, WorkflowRun, type CheckRun, type CheckSuite, type CommitStatus } from '../model/checks.js';
import { NotModelled } from '../model/errors.js';
import { appId, nodeId, timestamp } from '../model/format.js';
import type { Repo } from '../model/repo.js';
import { actorNode } from './actors.js';
import { byId, connection, type Node, type Page } from './connection.js';

/** The fields of a commit that tell about its checks. */
export function checkFields(repo: Repo, sha: string, token: Token): Node {
  const guarded = (permission: 'checks:read' | 'statuses:read', node: Node): Node | Error =>
    token.allows(permission) || !repo.isPrivate ? node : token.refusal();

  const isRequired = (name: string) => (args: { pullRequestNumber?: number; pullRequestId?: string }) => {
    const { pullRequestNumber, pullRequestId } = args;
    const pull = repo.pulls.find(
      ({ number, id }) => number === pullRequestNumber || nodeId('PR', id) === pullRequestId,
    );
    return pull?.rules.some((rule) => rule.requiredChecks?.includes(name)) ?? false;
  };

  const statusNode = (status: CommitStatus): Node | Error =>
    guarded('statuses:read', {
      __typename: 'StatusContext',
      id: nodeId('SC', status.id),
      context: status.context,
      state: status.state.toUpperCase(),
      description: status.description ?? null,
      targetUrl: status.url ?? null,
      createdAt: timestamp(status.createdAt),
      updatedAt: timestamp(status.createdAt),
      creator: actorNode(status.creator, token),
      isRequired: isRequired(status.context),
    });

  const runNode = (run: CheckRun): Node | Error =>
    guarded('checks:read', {
      __typename: 'CheckRun',
      id: nodeId('CR', run.id),
      databaseId: run.id,
      name: run.name,
      status: run.status.toUpperCase(),
      conclusion: run.conclusion?.toUpperCase() ?? null,
      startedAt: timestamp(run.startedAt),
      completedAt: timestamp(run.completedAt),
      url: run.url,
      permalink: run.url,
      detailsUrl: run.result.detailsUrl ?? run.url,
      title: run.result.output?.title ?? null,
      summary: run.result.output?.summary ?? null,
      text: run.result.output?.text ?? null,
      checkSuite: () => suiteNode(run.suite),
      isRequired: isRequired(run.name),
    });

  const suiteNode = (suite: CheckSuite): Node | Error =>
    guarded('checks:read', {
      id: nodeId('CS', suite.suiteId),
      databaseId: suite.suiteId,
      status: suite.status.toUpperCase(),
      conclusion: suite.conclusion?.toUpperCase() ?? null,
      createdAt: timestamp(suite.createdAt),
      updatedAt: timestamp(suite.updatedAt),
      app: { slug: suite.app, name: suite.app, databaseId: appId(suite.app) },
      workflowRun: suite instanceof WorkflowRun ? workflowRunNode(suite) : null,
      checkRuns: (args: Page & { filterBy?: Node }) => {
        const { checkType, checkName, ...others } = args.filterBy ?? {};
        if (Object.keys(others).length > 0)
          throw new NotModelled(`CheckRunFilter.${Object.keys(others).join()}`);
        const runs = checkType === 'ALL' ? suite.checkRuns : suite.latest;
        return connection(
          runs.filter(({ name }) => !checkName || name === checkName),
          args,
          runNode,
          byId,
        );
      },
    });

  return {
    checkSuites: (args: Page) => connection(repo.suitesOn(sha), args, suiteNode, (suite) => suite.suiteId),
    status: () => {
      const statuses = repo.statusesOn(sha);
      return statuses.length === 0
        ? null
        : { state: rollupState([], statuses), contexts: statuses.map(statusNode) };
    },
    statusCheckRollup: () => {
      const isShown = ({ suite }: CheckRun): boolean =>
        repo.world.quirks.copilotInRollup || !(suite instanceof WorkflowRun && suite.event === 'dynamic');
      const runs = repo.checkRunsOn(sha).filter(isShown);
      const statuses = repo.statusesOn(sha);
      const contexts = [...runs, ...statuses];
      if (contexts.length === 0) return null;
      return {
        state: rollupState(runs, statuses),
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

function countsOf(states: string[]): Node[] {
  // The schema's enum has no state for a run that is only requested.
  const names = states.map((state) => (state === 'requested' ? 'QUEUED' : state.toUpperCase()));
  return [...new Set(names)].map((state) => ({
    state,
    count: names.filter((name) => name === state).length,
  }));
}

/** A failed run counts here even when another suite has replaced it. */
function rollupState(runs: CheckRun[], statuses: CommitStatus[]): string {
  const states = [
    ...statuses.map(({ state }) => state),
    ...runs.map(({ conclusion }) => (conclusion ? !passes(conclusion) && 'failure' : 'pending')),
  ];
  return (
    (['error', 'failure', 'pending'] as const).find((state) => states.includes(state))?.toUpperCase() ??
    'SUCCESS'
  );
}

function workflowRunNode(run: WorkflowRun): Node {
  return {
    id: nodeId('WFR', run.id),
    databaseId: run.id,
    event: run.event,
    runNumber: run.number,
    runAttempt: run.attempt,
    url: run.url,
    createdAt: timestamp(run.createdAt),
    workflow: { id: nodeId('W', run.workflowId), databaseId: run.workflowId, name: run.name },
  };
}
