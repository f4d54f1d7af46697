import { expect, test } from '@jest/globals';
import { isInfrastructureFailure } from '../../../src/core/ci/failure-kind.js';

test.each([
  ['cancelled', true],
  ['STARTUP_FAILURE', true],
  ['timed_out', false],
  ['failure', false],
  [null, false],
])('a job that concluded %s with no log', (conclusion, expected) => {
  expect(isInfrastructureFailure({ conclusion, log: null })).toBe(expected);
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
  expect(isInfrastructureFailure({ conclusion: 'failure', log: `Run build\n${line}\n` })).toBe(true);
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
  expect(isInfrastructureFailure({ conclusion: 'failure', log })).toBe(false);
});
