import { expect, test } from '@jest/globals';
import { execa } from 'execa';
import { pathWithTemporal } from '../support/temporal.js';
import { CLI } from '../support/world.js';

test('the demo takes a red, unreviewed pull request to green through a killed worker', async () => {
  const { stdout, stderr } = await execa(process.execPath, [CLI, 'demo', '--json'], {
    env: { PATH: await pathWithTemporal() },
  });

  const { commits, replies, resolved } = JSON.parse(stdout);
  expect(commits.map((line) => line.slice(8).split(':')[0])).toEqual([
    'fix(ci)',
    'fix(discount)',
    'docs(readme)',
    'fix(discount)',
  ]);
  expect(replies.map((line) => line.split(/:? /)[1])).toEqual(['Fixed', 'Declined', 'Filed', 'Fixed']);
  expect(resolved).toBe(4);
  expect(stderr).toContain('awaits approval');
});
