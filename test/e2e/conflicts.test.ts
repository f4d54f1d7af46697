import { expect, test } from '@jest/globals';
import { hasLfs } from '../support/lfs.js';
import { useScenes } from './scene.js';

const scenario = await useScenes();

const NO_BOTS = { reviewers: [] };
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

/** A project in `web` that depends on one package in a folder of its own, so that npm needs no registry. */
function dependingOn(...names) {
  const dependencies = Object.fromEntries(names.map((name) => [name, `file:${name}`]));
  const packages = { '': { name: 'web', dependencies } };
  for (const name of names) {
    packages[name] = { version: '1.0.0' };
    packages[`node_modules/${name}`] = { resolved: name, link: true };
  }
  return {
    'web/package.json': json({ name: 'web', scripts: { preinstall: 'exit 1' }, dependencies }),
    'web/package-lock.json': json({ name: 'web', lockfileVersion: 3, requires: true, packages }),
    ...Object.fromEntries(
      names.map((name) => [`web/${name}/package.json`, json({ name, version: '1.0.0' })]),
    ),
  };
}

scenario(
  'npm regenerates the lockfile, the agent resolves the rest, and the merge is signed off',
  async (scene) => {
    const resolve_conflicts = ({ files }, tree) => {
      expect(files).toEqual(['old.txt', 'web/package.json']);
      tree.write('web/package.json', dependingOn('hoe', 'rake')['web/package.json']);
      tree.write('web/package-lock.json', 'edited by hand\n');
      tree.write('old.txt', '');
      tree.write('moved.txt', 'ours, moved\n');
      return { summary: 'Kept both.' };
    };
    const pull = scene.open(
      { ...dependingOn('hoe'), 'old.txt': 'ours\n' },
      { base: { ...dependingOn(), 'old.txt': 'old\n' }, agent: { resolve_conflicts } },
    );
    pull.push({ files: { 'a.txt': 'one\n' }, message: 'Sow\n\nSigned-off-by: Marta <marta@example.com>' });
    pull.repo.push({ files: { ...dependingOn('rake'), 'old.txt': null } });
    const { findings } = await scene.drive(pull, NO_BOTS);

    expect(findings).toMatchObject([
      { awaitingApproval: true, note: expect.stringContaining('regenerated') },
    ]);
    expect(await scene.togreen.diff(pull.url, findings[0].digest)).toMatch(
      /^-ours\n[^]*^->{7} the base deleted/m,
    );
    pull.repo.pushErrors.push('Internal Server Error', 'failure');
    await scene.togreen.approve(pull.url, 'all');
    expect((await scene.idle(pull)).state).toBe('green');

    const { packages } = JSON.parse(pull.read('web/package-lock.json'));
    expect(Object.keys(packages)).toEqual(['', 'hoe', 'node_modules/hoe', 'node_modules/rake', 'rake']);
    expect([pull.read('old.txt') ?? null, pull.read('moved.txt')]).toEqual([null, 'ours, moved\n']);
    const { message, author } = pull.repo.git.commit(pull.head);
    expect(message.split('\n').at(-1)).toBe(`Signed-off-by: ${author.name} <${author.email}>`);
    expect(scene.agent.callsFor(pull.repo)).toHaveLength(1);
  },
);

scenario('a conflict that no agent can resolve costs nothing, and says what to do', async (scene) => {
  const conflicting = (files, base = {}) => {
    const side = (text) =>
      Object.fromEntries(files.map((path) => [path, path.endsWith('png') ? `\0${text}` : text]));
    const pull = scene.open(side('ours\n'), { base: { ...side('old\n'), ...base } });
    pull.repo.push({ files: side('theirs\n') });
    return pull;
  };
  const binary = conflicting(['a.txt', 'logo.png']);
  const broken = conflicting(['package-lock.json'], { 'package.json': 'not JSON\n' });
  const notes = [
    /Merge main by hand.*logo\.png.* here, .* on the base/,
    /have npm update that.*`npm` failed/,
  ];
  for (const [index, pull] of [binary, broken].entries()) {
    const { needs, findings } = await scene.drive(pull, NO_BOTS);
    expect(needs).toEqual([expect.stringMatching(notes[index])]);
    expect(findings).toMatchObject([{ kind: 'conflict', awaitingApproval: false }]);
    expect(scene.agent.callsFor(pull.repo)).toEqual([]);
  }
});

(hasLfs ? scenario : test.skip)(
  'a regenerated lockfile keeps a workspace in a submodule, and `verify` can use git',
  async (scene) => {
    const tools = scene.createRepo({ files: { 'package.json': json({ name: 'spade', version: '1.0.0' }) } });
    const lockfile = (name) => ({ 'package-lock.json': json({ name, lockfileVersion: 3, packages: {} }) });
    const pull = scene.open(lockfile('ours'), { base: lockfile('old') });
    pull.repo.push({
      files: {
        ...lockfile('theirs'),
        'package.json': json({ name: 'shed', workspaces: ['tools/*'] }),
        '.gitmodules': `[submodule "spade"]\npath = tools/spade\nurl = ../${tools.name}\n`,
        'tools/spade': { submodule: tools.sha() },
        '.gitattributes': '*.bin filter=lfs diff=lfs merge=lfs -text\n',
        'a.bin': pull.repo.storeInLfs('large\n'),
      },
    });
    pull.repo.git.setRef('refs/tags/v1', pull.repo.git.commit(pull.head).parents[0]);
    const verify = [
      'git describe --tags --dirty | grep -v dirty && status=$(git status --porcelain) && test -z "$status"',
      'git diff origin/main && git diff origin/main...HEAD && git -C tools/spade log && grep large a.bin',
    ];
    expect((await scene.drive(pull, { ...NO_BOTS, verify })).findings).toMatchObject([
      { awaitingApproval: true },
    ]);
    await scene.togreen.approve(pull.url, 'all');
    expect((await scene.idle(pull)).state).toBe('green');
    expect(JSON.parse(pull.read('package-lock.json')).packages).toHaveProperty(['tools/spade']);
    expect(scene.agent.callsFor(pull.repo)).toEqual([]);
  },
);
