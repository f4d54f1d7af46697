// Situations that ordinary repositories have, from the workflow file or the log to what togreen makes of it.
import { describe, expect, test } from '@jest/globals';
import { causeIn, siblingAtFault } from '../../../src/core/pull/ci/cause.js';
import { NOTHING_EXPECTED } from '../../../src/core/pull/ci/expected.js';
import { checkTable } from '../../../src/core/pull/ci/table.js';
import { DEFAULT_SETTINGS } from '../../../src/core/settings.js';
import { actions, ciFile } from '../../support/ci.js';
import { facts, workflowRun } from '../../support/facts.js';

const NO_DRAFT = '${{ !github.event.pull_request.draft }}';
const GATHERED = { test: {}, docs: {}, ok: { needs: 'test', if: 'always()' } };

const table = (scene, jobs, settings = {}) =>
  checkTable(
    { facts: facts(scene), bots: [] },
    { ...DEFAULT_SETTINGS, ...settings },
    { ...NOTHING_EXPECTED, workflows: [ciFile(jobs)] },
  );
const counted = (scene, jobs, settings = {}) =>
  table(scene, jobs, settings).flatMap(({ name, state, doubt, exclusion }) =>
    exclusion ? [] : `${name} ${state}${doubt ? '?' : ''}`,
  );
const causeOf = (name, text, noLog = null) => causeIn({ name, conclusion: 'failure' }, { text, noLog });

describe('a draft that is marked ready, which starts no workflow', () => {
  const scene = actions({ lint: 'success', test: 'skipped' });

  test.each([
    ['its own condition', { lint: {}, test: { if: NO_DRAFT } }, '?'],
    [
      'a job that has passed',
      { lint: { if: "github.actor != 'x'" }, test: { needs: 'lint', if: NO_DRAFT } },
      '?',
    ],
    ['a path filter too', { lint: {}, test: { if: `${NO_DRAFT} && needs.lint.outputs.web` } }, ''],
  ])('has tests that were skipped behind %s', (_name, jobs, doubt) => {
    expect(counted(scene, jobs)).toEqual(['lint passed', `test skipped${doubt}`]);
  });

  test('is not blamed for a job that a path filter skips after the job with the condition has run', () => {
    const jobs = { lint: { if: NO_DRAFT }, test: { needs: 'lint', if: 'needs.lint.outputs.web' } };
    expect(counted(scene, jobs)).toEqual(['lint passed', 'test skipped']);
  });
});

describe('a job that gathers the results of the others', () => {
  const blamed = (results, jobs) => {
    const failed = table(actions(results), jobs).filter(({ state }) => state === 'failed');
    return failed.map((check) => siblingAtFault(check, failed, ciFile(jobs))?.name);
  };

  test('is not at fault for the cancelled job that it waits for', () => {
    expect(blamed({ test: 'cancelled', ok: 'failure' }, GATHERED)).toEqual([undefined, 'test']);
  });

  test('two failures do not blame each other where the names of jobs are expressions', () => {
    const jobs = {
      build: { name: '${{ matrix.os }}' },
      test: { name: '${{ matrix.suite }}', needs: 'build' },
    };
    expect(blamed({ unit: 'failure', e2e: 'failure' }, jobs)).toEqual([undefined, undefined]);
  });

  test('a job that ran out of time is not blamed on an unrelated failure', () => {
    expect(blamed({ test: 'cancelled', docs: 'failure' }, GATHERED)).toEqual([undefined, undefined]);
  });

  test('with checks: required, the failure behind it counts, so that it is fixed', () => {
    const scene = {
      ...actions({ test: 'failure', docs: 'failure', ok: 'failure' }),
      rules: { requiredChecks: ['ok'] },
    };
    expect(counted(scene, GATHERED, { checks: 'required' })).toEqual(['test failed', 'ok failed']);
  });

  test('so does the failure that cancelled a required job of its matrix', () => {
    const scene = {
      ...actions({ 'test (20)': 'failure', 'test (22)': 'cancelled', docs: 'failure' }),
      rules: { requiredChecks: ['test (22)'] },
    };
    expect(counted(scene, GATHERED, { checks: 'required' })).toEqual([
      'test (20) failed',
      'test (22) failed',
    ]);
  });
});

describe('continue-on-error', () => {
  test('holds beside a real failure, unless an expression decides it', () => {
    const scene = actions({ test: 'failure', nightly: 'failure' });
    const jobs = (value) => ({ test: {}, nightly: { 'continue-on-error': value } });
    expect(counted(scene, jobs(true))).toEqual(['test failed']);
    expect(counted(scene, jobs('${{ matrix.new }}'))).toEqual(['test failed', 'nightly failed']);
  });

  test('holds in a reusable workflow whose run has passed', () => {
    const scene = actions({ 'ci / test': 'success', 'ci / nightly': 'failure' });
    scene.workflowRuns[0].conclusion = 'success';
    expect(counted(scene, { ci: {} })).toEqual(['ci / test passed']);
  });
});

describe("a later run of togreen's own workflow, as after its push", () => {
  const ownJob = { runId: 7, id: 'drive', workflow: `fernworks/seedbank/${workflowRun().path}` };

  test.each([
    ['waits in its concurrency group', [{}], { drive: {} }, []],
    ['runs too', [{ drive: null }], { drive: {} }, []],
    ['was cancelled', [{ drive: 'cancelled' }], { drive: {} }, []],
    ['runs tests too', [{ drive: null, test: null }], { drive: {}, test: {} }, ['test pending']],
    ['has yet to start its tests', [{}], { drive: {}, test: {} }, ['CI pending']],
  ])('%s', (_name, runs, jobs, rows) => {
    expect(counted({ ...actions(...runs), ownJob }, jobs)).toEqual(rows);
  });

  test('is not a job that has failed, nor the namesake of another repository', () => {
    expect(counted({ ...actions({ drive: 'failure' }), ownJob }, { drive: {} })).toEqual(['drive failed']);
    const elsewhere = { ...ownJob, workflow: `acme/tools/${workflowRun().path}` };
    expect(counted({ ...actions({ drive: null }), ownJob: elsewhere }, { drive: {} })).toEqual([
      'drive pending',
    ]);
  });
});

const DENIED = '##[error]Resource not accessible by integration';

test.each([
  ['account', 'report', '##[error]HttpError: Resource not accessible by integration'],
  ['account', 'size', '##[error]Unhandled error: HttpError: Resource not accessible by integration'],
  ['account', 'notify', 'GraphQL: Resource not accessible by integration (addComment)'],
  ['account', 'image', '##[error]Username and password required'],
  ['account', 'plan', '##[error]Credentials could not be loaded, please check your action inputs'],
  ['account', 'deploy', '##[error]Error message: Unable to get ACTIONS_ID_TOKEN_REQUEST_URL env variable'],
  ['account', 'test', 'npm error code E401'],
  ['infrastructure', 'test', '##[error]API rate limit exceeded for 192.0.2.1.'],
  ['infrastructure', 'test', 'error: Failed to download `numpy`\n  Caused by: operation timed out'],
  ['infrastructure', 'test', 'npm error code ECONNRESET\n##[warning]Attempt 1 failed. Reason: exit code 1'],
  ['infrastructure', 'build', 'src/a.c:3:5: warning: unused\nnpm error code ECONNRESET'],
  ['real', 'test', 'error: failed to get `a` as a dependency\nCaused by:\n  no such version'],
  ['real', 'types', `app/a.py:3: error: Incompatible return value type\n${DENIED}`],
  ['real', 'build', `src/a.c:3:5: error: expected ';'\n${DENIED}`],
  ['real', 'lint', `Found 2 errors.\n${DENIED}`],
  ['real', 'vet', './a.go:3:5: undefined: sum\ncurl: (28) Connection timed out'],
  ['real', 'lint (label-printer)', 'src/label.py:3:1: F401 `os` imported but unused'],
  ['real', 'build', 'Building PR 12: Add a title to the page\nModule not found: ./page\n##[error]Exit 1'],
  ['real', 'semantic-search', 'KeyError: description'],
])('%s: %s says %j', (kind, name, log) => {
  expect(causeOf(name, log).kind).toBe(kind);
});

test.each([
  ['unreadable', 'docs/readthedocs.org:shop', 'Read the Docs build failed!'],
  [
    'unreadable',
    'continuous-integration/travis-ci',
    'The Travis CI build could not complete due to an error',
  ],
  ['unreadable', 'AWS CodeBuild (shop)', 'Build failed for project shop'],
  ['unreadable', 'jenkins/pr-merge', 'Something is wrong with the build of this commit'],
  ['unreadable', 'jenkins/pr-merge', 'The build of this commit was aborted'],
  ['unreadable', 'ci/circleci: test', 'Your CircleCI tests were canceled'],
  ['unreadable', 'buildkite/shop', 'Build #412 canceled by Ada Example'],
  ['account', 'security/snyk', 'You have used your limit of private tests'],
  ['account', 'Vercel', 'Deployment rate limited, retry in 2 hours'],
])('%s: the status %s says %j', (kind, name, text) => {
  expect(causeOf(name, text, 'no log').kind).toBe(kind);
});

test('a port, a process id or an address in memory is no new evidence', () => {
  const evidence = (n) =>
    causeOf('test', `Error: connect ECONNREFUSED 127.0.0.1:4${n}\n(node:${n}) Error: <Cart at 0x7f${n}a0>`);
  expect(evidence(1234)).toEqual(evidence(5678));
});
