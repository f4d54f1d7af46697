// Drains and merges 50 pull requests, a fifth of which the gate sends back once. Writes are not paced.
import { scriptCi } from '../dist/fake-github/index.js';
import { inWorld } from './support/world.mjs';

const ISSUE = { line: 1, problem: 'Typo: `BUG` should be `OK`.', fix: 'Write `OK`.' };

function review({ diff }) {
  const [, path] = /^\+\+\+ b\/(.+)\n@@.*\n\+BUG$/m.exec(diff) ?? [];
  return { issues: path ? [{ ...ISSUE, path }] : [] };
}

export default function measure(size = 50) {
  return inWorld({ reviewers: [], merge: 'squash', wait: { write: '0ms', poll: '2s' } }, async (world) => {
    const repo = world.createRepo();
    scriptCi(repo, { run: () => true });
    world.agent.script(repo, { review });
    for (let number = 1; number <= size; number++) {
      const files = { [`file-${number}.txt`]: number % 5 === 0 ? 'BUG\n' : 'OK\n' };
      repo.openPull({ files, labels: ['agent-roadmap'] });
    }

    const start = performance.now();
    const { exitCode, stdout } = await world.cli(['drain', repo.fullName]);
    const seconds = (performance.now() - start) / 1000;
    const isLanded = repo.pulls.every(({ number }) => repo.read(`file-${number}.txt`) === 'OK\n');
    if (exitCode !== 0 || !isLanded) throw new Error(`The queue was not drained.\n${stdout}`);
    return [
      { measure: `Drain ${size} pull requests, a fifth with rework`, value: seconds, unit: 's', target: 180 },
      { measure: 'Writes to GitHub per pull request', value: world.github.writes.length / size },
    ];
  });
}
