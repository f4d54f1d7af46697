import { afterAll, beforeAll, expect, jest, test } from '@jest/globals';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gatherEvidence } from '../../src/git/evidence.js';
import { Git } from '../../src/git/git.js';
import { writeFiles } from '../support/files.js';

const STOCK =
  '// Stock.\nexport function reservePackets(n) {\n  check(n);\n  return n;\n}\nfunction check(n) {}\n';
const ODD_PATHS = ['--output=x.ts', ':(glob)*.ts', 'a b/ü\n.ts'];
let root, git, first, head;

async function commit(files) {
  const workTree = join(root, 'files');
  writeFiles(workTree, files);
  const writer = new Git({ ...git.place, workTree });
  await writer.text(['add', '--all', '--force']);
  const identity = ['-c', 'user.name=A', '-c', 'user.email=a@example.com'];
  return git.text([
    ...identity,
    'commit-tree',
    '--no-gpg-sign',
    '-m',
    'Files',
    await writer.text(['write-tree']),
  ]);
}

beforeAll(async () => {
  root = mkdtempSync(join(tmpdir(), 'togreen-evidence-'));
  git = new Git({ gitDir: root });
  await git.text(['init', '--bare']);
  first = await commit({
    'src/stock.ts': STOCK,
    'src/a.ts': 'reservePackets(1); reservePackets(2); run();',
    'src/b.ts': "import { run } from './job'; reservePackets(1);",
    'src/c.js': 'reservePackets(1); check(1);',
    'src/d.ts': 'reservePacketsLater(1);',
    'src/job.ts': 'export function run() {\r\n  go();\r\n}\r\n',
    'src/bin.ts': '\0',
    'src/lib.rs': 'fn a() {}\n#[cfg(test)]\nmod tests {}\n',
    'README.md': 'reservePackets',
    'test/orders.test.ts': 'reservePackets(1);',
    'test/job.test.ts': '',
    ...Object.fromEntries(ODD_PATHS.map((path) => [path, 'odd\n'])),
  });
  head = await commit({ 'src/stock.ts': `// New.\n${STOCK}` });
});
afterAll(() => rmSync(root, { recursive: true, force: true }));

const flagged = (path, line, origin = {}, id = 'a') => ({
  id,
  path,
  line,
  origin: { commit: head, startLine: null, line, ...origin },
  body: '',
  suggestion: null,
});
const evidenceOf = async (...place) => (await gatherEvidence(git, head, [flagged(...place)])).get('a');

test('finds the users and the tests of the enclosing declaration', async () => {
  expect(await evidenceOf('src/stock.ts', 5, { startLine: 4 })).toEqual({
    exists: true,
    usedElsewhere: 3,
    hasTests: true,
    changedSinceComment: false,
    lines: ['  check(n);', '  return n;'],
    heading: 'export function reservePackets(n) {',
  });
});

test('a common name counts only beside its module, and a comment has no users', async () => {
  expect(await evidenceOf('src/job.ts', 2)).toMatchObject({
    usedElsewhere: 1,
    hasTests: true,
    lines: ['  go();'],
  });
  expect(await evidenceOf('src/stock.ts', 7)).toMatchObject({ usedElsewhere: 0, hasTests: false });
  expect(await evidenceOf('src/stock.ts', 1)).toMatchObject({ usedElsewhere: 0 });
});

test('sees tests inside a Rust file', async () => {
  expect(await evidenceOf('src/lib.rs', 1)).toMatchObject({ hasTests: true });
});

test('an older comment keeps the lines that it was made on', async () => {
  expect(await evidenceOf('src/stock.ts', null, { commit: first, line: 3 })).toMatchObject({
    changedSinceComment: true,
    lines: ['  check(n);'],
  });
  expect(await evidenceOf('src/job.ts', 1, { commit: first })).toMatchObject({ changedSinceComment: false });
});

test.each([null, 'f'.repeat(40), '--all'])('the commit %s leaves edits unknown', async (commit) => {
  expect(await evidenceOf('src/job.ts', 2, { commit })).toMatchObject({
    changedSinceComment: null,
    lines: ['  go();'],
  });
});

test.each(ODD_PATHS)('the path %j is data', async (path) => {
  expect(await evidenceOf(path, 1)).toMatchObject({ exists: true, lines: ['odd'] });
});

test.each([
  ['src/gone.ts', 1, false],
  ['src', 1, false],
  ['../src/job.ts', 1, false],
  ['src/*.ts', 1, false],
  ['src/bin.ts', 1, true],
  ['src/job.ts', 99, true],
  [null, null, true],
])('%s:%s has no lines', async (path, line, exists) => {
  expect(await evidenceOf(path, line)).toMatchObject({ exists, lines: [] });
});

test('many findings take four processes, and one more where git lacks Perl patterns', async () => {
  const findings = Array.from({ length: 200 }, (_, id) => flagged('src/stock.ts', 4, {}, `${id}`));
  const counted = new Git(git.place);
  const attempt = jest.spyOn(counted, 'attempt');
  const evidence = await gatherEvidence(counted, head, findings);
  expect(attempt.mock.calls.filter(([args]) => !args.includes('-E'))).toHaveLength(4);

  attempt.mockImplementation(async (args, options) =>
    args.includes('-P') ? { exitCode: 128, stdout: Buffer.of(), stderr: '' } : git.attempt(args, options),
  );
  expect(await gatherEvidence(counted, head, findings)).toEqual(evidence);
});
