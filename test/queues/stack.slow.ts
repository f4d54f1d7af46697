import { expect, test } from '@jest/globals';
import { markedLines } from '../support/marked-lines.js';
import { useWorld } from '../support/use-world.js';
import { barrier, eventually } from '../support/waiting.js';
import { scriptCi, scriptCopilot } from '../support/world.js';
import { statesOf, statusWhen } from './support.js';

const world = await useWorld({ reviewers: [] });

/** Each rewrites the line that the one below it wrote, which is what a squash turns into a conflict. */
function openStack(repo, size) {
  const pulls = [];
  for (let level = 1; level <= size; level++)
    pulls.push(repo.openPull({ base: pulls.at(-1)?.branch, files: { 'level.txt': `${level}\n` } }));
  return pulls;
}

test('a stack lands from the bottom, with a fix merged upward and no agent for the squashes', async () => {
  const repo = world.createRepo({ files: { 'level.txt': '0\n' } });
  const tested = [];
  scriptCi(repo, { run: ({ pull }) => tested.push(pull.head) > 0 });
  scriptCopilot(repo, { review: (turn) => (turn.pull.number === 1 ? markedLines(turn) : []) });
  const bottom = repo.openPull({ files: { 'level.txt': '1\n', 'a.txt': 'BUG\n' } });
  const middle = repo.openPull({ base: bottom.branch, files: { 'level.txt': '2\n' } });
  const top = repo.openPull({ base: middle.branch, files: { 'level.txt': '3\n' } });
  const original = top.head;

  const args = ['stack', middle.url, '--merge', 'squash', '--reviewers', 'copilot', '--json'];
  const { exitCode, json, stderr } = await world.cli(args);

  expect({ exitCode, stderr }).toMatchObject({ exitCode: 0 });
  expect(statesOf(json)).toEqual(['merged', 'merged', 'merged']);
  expect([bottom, middle, top].map(({ base }) => base)).toEqual(['main', 'main', 'main']);
  expect([bottom, middle, top].map(({ merged }) => repo.read('level.txt', merged.sha))).toEqual([
    '1\n',
    '2\n',
    '3\n',
  ]);
  expect(repo.read('a.txt')).toBe('OK\n');
  expect(repo.git.mergeBase(top.head, original)).toBe(original);
  expect(repo.git.mergeBase(top.head, middle.merged.sha)).toBe(middle.merged.sha);
  expect(tested).toEqual(expect.arrayContaining([middle.head, top.head]));
  expect(world.agent.callsFor(repo).map(({ task }) => task)).toEqual(['assess', 'fix']);
  expect([...repo.branches.keys()]).toEqual(['main']);
});

test('a native stack waits for a red bottom, and gets no merge commits', async () => {
  const repo = world.createRepo();
  scriptCi(repo, { run: ({ pull, read }) => pull.number !== 1 || read('mended.txt') !== undefined });
  const [bottom, top] = openStack(repo, 2);
  repo.stack(bottom, top);
  const settings = { merge: 'squash', onRedCi: 'ask' };

  const stack = await world.togreen.stack(top.url, { settings });
  expect(statesOf(await statusWhen(stack))).toEqual(['needs_human', 'blocked']);
  expect([bottom.state, top.state]).toEqual(['open', 'open']);

  bottom.push({ files: { 'mended.txt': 'yes\n' } });
  const ended = await statusWhen(stack, ({ hasEnded }) => hasEnded);
  expect(ended).toMatchObject({ state: 'done' });
  expect(statesOf(ended)).toEqual(['merged', 'merged']);
  expect(top.commits.map(({ parents }) => parents.length)).toEqual([1]);
});

test('a run that is under way joins, waits for its turn, and outlives a cancelled stack', async () => {
  const repo = world.createRepo();
  const ci = [barrier(), barrier()];
  scriptCi(repo, { run: ({ pull }) => ci[pull.number - 1].passed.then(() => true) });
  const [bottom, top] = openStack(repo, 2);
  const settings = { merge: 'squash' };
  await world.togreen.drive(top.url, { settings });
  const stack = await world.togreen.stack(bottom.url, { settings });
  await statusWhen(stack, ({ pulls }) => pulls[1]?.summary.startsWith('waiting for CI'));

  ci[1].open();
  await statusWhen(stack, ({ pulls }) => pulls[1].state === 'blocked');
  expect(top.state).toBe('open');
  expect(await world.togreen.stack(top.url, { settings })).toMatchObject({ joined: true });

  await world.togreen.pause(top.url);
  expect(await world.cli(['stack', top.url, '--cancel', '--json'])).toMatchObject({
    exitCode: 0,
    json: { state: 'cancelled' },
  });
  expect(await world.togreen.status(bottom.url)).toMatchObject({ state: 'cancelled' });
  await world.togreen.resume(top.url);
  await eventually(() => top.state === 'merged');
});

test('with merging off, a push to the bottom reaches the top and both are green', async () => {
  const repo = world.createRepo();
  scriptCi(repo, { run: () => true });
  const [bottom, top] = openStack(repo, 2);
  bottom.push({ files: { 'late.txt': 'late\n' } });

  const ended = await statusWhen(await world.togreen.stack(bottom.url), ({ hasEnded }) => hasEnded);

  expect(statesOf(ended)).toEqual(['green', 'green']);
  expect(top.read('late.txt')).toBe('late\n');
  expect(bottom.read('level.txt')).toBe('1\n');
});

test('a run that was paused before the stack started gets no merge until it is resumed', async () => {
  const repo = world.createRepo();
  const ci = barrier();
  scriptCi(repo, { run: ({ pull }) => pull.number === 1 || ci.passed.then(() => true) });
  const [bottom, top] = openStack(repo, 2);
  bottom.push({ files: { 'late.txt': 'late\n' } });
  const { head } = top;
  await world.togreen.drive(top.url);
  await world.togreen.pause(top.url);
  await world.statusWhen(top, 'paused');

  const stack = await world.togreen.stack(bottom.url);

  expect((await statusWhen(stack)).pulls[1].needs).toEqual([expect.stringContaining('Its run is paused')]);
  expect(top.head).toBe(head);
  await world.togreen.resume(top.url);
  await eventually(() => top.read('late.txt'));
  ci.open();
  expect(statesOf(await statusWhen(stack, ({ hasEnded }) => hasEnded))).toEqual(['green', 'green']);
});

test('a closed middle is refused from either end', async () => {
  const [bottom, middle, top] = openStack(world.createRepo(), 3);
  middle.close();
  for (const { url } of [bottom, top]) {
    await expect(world.togreen.stack(url)).rejects.toThrow(
      '#2 is closed, and #3 is still stacked on it. Reopen #2, or retarget #3 to change-1.',
    );
  }
});

test('a cycle is refused', async () => {
  const [bottom, top] = openStack(world.createRepo(), 2);
  bottom.retarget(top.branch);
  await expect(world.togreen.stack(top.url)).rejects.toThrow('#1 and #2 target each other in a cycle');
});

test('a stack that branches is refused', async () => {
  const repo = world.createRepo();
  const [bottom, top] = openStack(repo, 2);
  repo.openPull({ base: bottom.branch });
  await expect(world.togreen.stack(top.url)).rejects.toThrow('The stack branches: #2 and #3');
});

test("a stack with a stranger's pull request in it is refused", async () => {
  const repo = world.createRepo();
  const bottom = repo.openPull({ author: 'stranger' });
  const top = repo.openPull({ base: bottom.branch });
  await expect(world.togreen.stack(top.url)).rejects.toThrow('add stranger to `allowAuthors`');
});
