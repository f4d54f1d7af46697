import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { connect } from '../../dist/index.js';
import { writeFiles } from '../support/files.js';

const CHANGE = { 'sum.js': 'export const sum = (a, b) => a + b;\n', 'sum.test.js': 'sum(1, 2);\n' };

export const ACCOUNT = {
  title: 'Add a sum',
  summary: 'Numbers can be added now.',
  criteria: [
    {
      criterion: 'Adds two numbers',
      met: [{ path: 'sum.js', line: 1 }],
      tested: [{ path: 'sum.test.js', line: 1 }],
    },
  ],
  risks: [
    { path: 'sum.js', level: 'medium', reason: 'Totals rest on it.' },
    { path: 'sum.test.js', level: 'low', reason: 'Only a test.' },
  ],
  unhappyPaths: ['Strings are joined.'],
  untested: ['Overflow.'],
};

/** A new repository, and someone's clone of it with one commit on the branch `sum`. */
export async function anAuthor(world, repoOptions = {}) {
  const repo = world.createRepo(repoOptions);
  world.agent.script(repo, { describe: () => ACCOUNT });
  const cwd = mkdtempSync(join(world.directory, 'clone-'));
  // Newer versions of git do their maintenance in the background, where it would change the clone under a test.
  const config = [
    '-c',
    'user.name=Marta',
    '-c',
    'user.email=marta@example.com',
    '-c',
    'maintenance.auto=false',
  ];
  const git = async (...args) =>
    (await execa('git', [...config, ...args], { cwd, env: world.env, extendEnv: false })).stdout;
  const write = (files, mode?) => writeFiles(cwd, files, mode);
  const commit = async (files, message = 'Add sum') => {
    write(files);
    await git('add', '--all');
    await git('commit', '--message', message);
    return git('rev-parse', 'HEAD');
  };
  await git('clone', join(world.directory, 'github', `${repo.fullName}.git`), '.');
  await git('remote', 'set-url', 'origin', repo.cloneUrl);
  await git('switch', '--create', 'sum');
  const head = await commit(CHANGE);
  const togreen = await connect({ env: world.env, cwd });
  return {
    ...{ repo, cwd, head, git, write, commit },
    publish: ({ settings = {}, ...options } = {}) =>
      togreen.publish({ ...options, settings: { verify: ['test -f sum.js'], ...settings } }),
    cli: (args, options = {}) => world.cli(['publish', ...args], { cwd, ...options }),
  };
}
