import { afterAll, afterEach, beforeAll, test } from '@jest/globals';
import { workflowIdOf } from '../../dist/core/pull-ref.js';
import { connectTemporal } from '../../dist/service/index.js';
import { eventually, scriptCi, scriptCopilot, startWorld } from '../support/world.js';

export { eventually };

/** What Copilot says about a line that holds one of these words, and the tier which that earns. */
const REMARKS = {
  /** confirm */
  RISKY: (text) => `Refactor this: \`${text}\` should be \`${text.replace('BUG', 'OK')}\`.`,
  /** human */
  VAGUE: () => 'Consider whether this could perhaps be arranged differently in some cases.',
  /** auto */
  BUG: (text) => `Typo: \`${text}\` should be \`${text.replace('BUG', 'OK')}\`.`,
};

/** A review that flags each marked line of the pull request's files. */
export function markedLines({ pull, head, read }) {
  return pull.files(head).flatMap(({ path }) =>
    (read(path) ?? '').split(/\r?\n/).flatMap((text, index) => {
      const mark = text.includes('OK') ? undefined : Object.keys(REMARKS).find((word) => text.includes(word));
      return mark
        ? { path, line: index + 1, body: REMARKS[mark](text), hidden: text.includes('hidden') }
        : [];
    }),
  );
}

/** A review that says this the first time, and is clean from then on. */
export const onlyOnce =
  (findings) =>
  ({ count }) =>
    count === 1 ? findings : [];

/** An `assess` callback that gives every finding the same assessment. */
export const assessedAs =
  (assessment) =>
  ({ findings }) => ({
    findings: findings.map(({ id }) => ({ id, classification: 'valid_fix_required', ...assessment })),
  });

export const claimFixed = ({ findings }) => ({
  findings: findings.map(({ id }) => ({ id, outcome: 'fixed', summary: 'Mend it' })),
});

/** Keeps two edits of one file out of each other's context. */
export const SPACER = '-\n'.repeat(8);

export const short = (sha) => sha.slice(0, 7);
export const repliesIn = (thread) => thread.comments.slice(1).map(({ body }) => body);
export const commentsOn = (pull, text) =>
  pull.comments.map(({ body }) => body).filter((body) => body.includes(text));
export const fixesOn = (pull) => pull.commits.filter(({ message }) => /^togreen/im.test(message));
export const isPushTo = (repo) => (request) =>
  request.api === 'git' && request.isWrite && request.path.includes(`/${repo.name}.git/`);

/**
 * One world for a test file, and a `test` whose body gets a scene in it.
 * They run in turn: jest refuses the client's lazy imports once any concurrent test has ended.
 */
export function useWorld(env) {
  let world, temporal;
  beforeAll(async () => {
    world = await startWorld({}, env);
    temporal = await connectTemporal(world.env, { start: true, worker: true });
  });
  afterEach(() => world.cancelRuns());
  afterAll(async () => {
    await temporal.close();
    await world.close();
  });
  return (name, steps) => test(name, () => steps(sceneIn(world, temporal)));
}

function sceneIn(world, temporal) {
  const idle = (pull) => world.statusWhen(pull, ({ state }) => state !== 'waiting' && state !== 'working');
  return {
    ...world,
    drive: (pull, settings) => world.drive(pull, settings),
    /** Waits until the run ends or needs a person. */
    idle,

    /** The same, after a read that sees what has just happened on GitHub. */
    async lookAgain(pull) {
      await world.togreen.nudge(pull.url);
      return idle(pull);
    },

    /** A pull request in a new repository. By default CI passes, and Copilot and the agent work on marked lines. */
    open(files, { base, ci = () => true, review = markedLines, agent = {}, rules, ...options } = {}) {
      const repo = world.createRepo({ files: base, collaborators: { ines: 'write' } });
      if (rules) repo.protect(rules);
      if (ci) scriptCi(repo, { run: ci });
      if (review) scriptCopilot(repo, { review });
      world.agent.script(repo, agent);
      return repo.openPull({ files, ...options });
    },

    /** The workflow, as Temporal's own tools see it. */
    workflowOf({ repo, number }) {
      const ref = { host: new URL(repo.url).host, owner: repo.owner, repo: repo.name, number };
      return temporal.client.workflow.getHandle(workflowIdOf(ref));
    },
  };
}
