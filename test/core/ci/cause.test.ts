import { expect, test } from '@jest/globals';
import { causeIn, siblingAtFault } from '../../../src/core/pull/ci/cause.js';
import { ciFile } from '../../support/ci.js';

const causeOf = (text, { name = 'test', conclusion = 'failure', noLog = null } = {}) =>
  causeIn({ name, conclusion }, { text, noLog });

test.each([
  ['cancelled', '', 'infrastructure'],
  ['startup_failure', '', 'infrastructure'],
  ['timed_out', '', 'time_limit'],
  ['cancelled', 'The job has exceeded the maximum execution time of 10m0s', 'time_limit'],
  ['failure', "##[error]The action 'Test' has timed out after 5 minutes.", 'time_limit'],
  ['failure', 'The job was not started because recent account payments have failed', 'account'],
  ['failure', '##[error]Input required and not supplied: token', 'account'],
  ['failure', 'FAIL billing.test.js\n  shows that the account is locked', 'real'],
  ['failure', 'Error: the card is over its spending limit', 'real'],
])('%s with "%s" is %s', (conclusion, text, kind) => {
  expect(causeOf(text, { conclusion }).kind).toBe(kind);
});

test.each([
  ['gate', 'There are 2 unresolved review threads', 'threads'],
  ['Conversations resolved', '1 open thread', 'threads'],
  ['policy', '##[error]Label error. Requires exactly 1 of: patch, minor', 'labels'],
  ['policy', 'This pull request needs a release label', 'labels'],
  ['Validate PR title', 'No release type found in the title', 'description'],
  ['DCO', '1 commit is incorrectly signed off', 'commits'],
  ['commitlint', '✖   subject may not be empty [subject-empty]\n✖   found 1 problems, 0 warnings', 'commits'],
  ['lint', 'Form.tsx:3: A form label must be associated with a control', undefined],
  ['test', 'panic: 2 open threads at exit', undefined],
  ['changelog', 'This PR needs an entry, or the label no-changelog', undefined],
])('%s saying "%s" is a rule about %s', (name, text, topic) => {
  expect(causeOf(text, { name })).toMatchObject(topic ? { kind: 'rule', topic } : { kind: 'real' });
});

test.each([
  ['', 'unreadable'],
  ['Build 412 failed', 'unreadable'],
  ['Build #412 failed (3 minutes, 2 seconds)', 'unreadable'],
  ['Your tests failed on CircleCI', 'unreadable'],
  ['This commit cannot be built', 'unreadable'],
  ['Process completed with exit code 1.', 'unreadable'],
  ['62% of diff hit (target 80%)', 'real'],
  ['src/a.js:3: failure: x is unused', 'real'],
])('with no log, "%s" is %s', (text, kind) => {
  expect(causeOf(text, { name: 'buildkite/shop', noLog: 'none' }).kind).toBe(kind);
});

test('the evidence of one failure is the same on each run, and differs from that of another', () => {
  const evidence = (test, time, sha) =>
    causeOf(`HEAD is now at ${sha}\nFAIL ${test} (${time} s)\nError at /tmp/${sha}/x after ${time}ms`)
      .evidence;
  expect(evidence('a.test.js', 1.5, 'abc1234')).toBe(evidence('a.test.js', 20.25, 'def5678'));
  expect(evidence('a.test.js', 1.5, 'abc1234')).not.toBe(evidence('b.test.js', 1.5, 'abc1234'));
});

test('a sibling is at fault for a cancelled job, and for one that only gathers results', () => {
  const job = (name, conclusion, id = 1) => ({ key: name, name, conclusion, run: { id } });
  const failed = [
    job('test (1)', 'failure'),
    job('test (2)', 'cancelled'),
    job('ok', 'failure'),
    job('e2e', 'cancelled', 2),
  ];
  const file = ciFile({ test: {}, ok: { needs: 'test' } });
  expect(failed.map((check) => siblingAtFault(check, failed, file)?.name)).toEqual([
    undefined,
    'test (1)',
    'test (1)',
    undefined,
  ]);
});

test.each([
  '##[error]The runner has received a shutdown signal.',
  'The hosted runner: GitHub Actions 4 lost communication with the server.',
  'npm error code ECONNRESET',
  'npm ERR! code E503',
  "fatal: unable to access 'https://github.com/a/b/': The requested URL returned error: 502",
  'go: example.com/a@v1.0.0: Get "https://example.com/a": net/http: TLS handshake timeout',
  'Error response from daemon: received unexpected HTTP status: 503 Service Unavailable',
  'tar: a.bin: Cannot write: No space left on device',
])('infrastructure: %s', (line) => {
  expect(causeOf(`Run build\n${line}\n`).kind).toBe('infrastructure');
});

test.each([
  'Error: connect ECONNREFUSED 127.0.0.1:5432',
  'Error: read ECONNRESET',
  'Expected 200, received 503 Service Unavailable',
  'npm error code E404',
  'npm warn retrying after ECONNRESET\nsrc/a.ts: lint failed',
  'curl: (28) Connection timed out to localhost:3000',
  'FAIL test/disk.test.ts\nError: No space left on device',
  'npm error code ECONNRESET\nTests: 2 failed, 9 passed',
])('real: %s', (log) => {
  expect(causeOf(log).kind).toBe('real');
});
