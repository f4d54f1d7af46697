import { test } from '@jest/globals';
import { markedLines } from '../support/marked-lines.js';
import { useWorld } from '../support/use-world.js';
import { scriptCi, scriptCopilot } from '../support/world.js';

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

/** One world for a test file, and a `test` whose body gets a scene in it. */
export async function useScenes(env = {}) {
  const scene = sceneIn(await useWorld({}, env));
  return (name, steps) => test(name, () => steps(scene));
}

function sceneIn(world) {
  return {
    ...world,

    /** Waits until the run is idle, after a read that sees what has just happened on GitHub. */
    async lookAgain(pull) {
      await world.togreen.nudge(pull.url);
      return world.idle(pull);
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
  };
}
