import { execSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { execa } from 'execa';
import { findProgram } from '../../src/isolation/paths.js';
import { useWorld } from '../support/use-world.js';
import { CLI } from '../support/world.js';

const world = await useWorld();

test('a reader that closes the pipe does not turn the verdict into 0', async () => {
  const { url } = world.createRepo().openPull();
  const check = execa(process.execPath, [CLI, 'check', url], {
    env: world.env,
    extendEnv: false,
    reject: false,
  });
  check.stdout.destroy();
  expect((await check).exitCode).toBe(2);
});

test('an empty --reviewers, as an unset variable leaves it, is not "none"', async () => {
  const { url } = world.createRepo().openPull();
  const exitCodeWith = async (list) =>
    (await world.cli(['check', url, '--reviewers', list, '--optional-reviewers', 'none'])).exitCode;
  expect(await Promise.all(['', 'None', 'copilot, codex'].map(exitCodeWith))).toEqual([3, 0, 2]);
});

test("doctor finds a mistake in the clone's file before it reaches the default branch", async () => {
  const cwd = join(world.directory, 'clone');
  mkdirSync(join(cwd, '.github'), { recursive: true });
  writeFileSync(join(cwd, '.github/togreen.yml'), 'maxRound: 4\n');
  expect(await world.cli(['doctor'], { cwd })).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/^problem +config .*togreen\.yml: .*Did you mean "maxRounds"/m),
  });
});

test('doctor misses git-lfs only in a repository that uses it', async () => {
  const cwd = join(world.directory, 'with-lfs');
  const bin = join(cwd, 'bin');
  mkdirSync(bin, { recursive: true });
  symlinkSync(findProgram('git', process.env), join(bin, 'git'));
  symlinkSync(process.execPath, join(bin, 'node'));
  const doctorWith = async (attributes) => {
    writeFileSync(join(bin, '.gitattributes'), attributes);
    execSync('git init -q && git add bin/.gitattributes', { cwd });
    return (await world.cli(['doctor'], { cwd, env: { PATH: bin } })).stdout;
  };
  expect(await doctorWith('# *.bin filter=lfs\n')).not.toContain('git-lfs');
  expect(await doctorWith('*.bin filter=lfs\n')).toMatch(/^warning +git-lfs .*Install git-lfs/m);
});
