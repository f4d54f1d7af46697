import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { scriptCi, scriptCopilot, startWorld } from '../support/world.js';

let world;
beforeAll(async () => (world = await startWorld()));
afterAll(() => world.close());

test('a finding is fixed, answered and resolved', async () => {
  const repo = world.createRepo();
  scriptCi(repo, { run: () => true });
  scriptCopilot(repo, {
    review: ({ read }) =>
      read('a.txt').includes('BUG') ? [{ path: 'a.txt', line: 1, body: 'Typo: `BUG` should be `OK`.' }] : [],
  });
  const pull = repo.openPull({ files: { 'a.txt': 'BUG\n' } });

  expect(await world.drive(pull)).toMatchObject({ state: 'green', round: 1, head: pull.head });
  expect(pull.read('a.txt')).toBe('OK\n');
  expect(pull.threads[0].resolvedBy).not.toBeNull();
});
