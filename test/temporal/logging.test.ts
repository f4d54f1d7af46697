import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, statSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { secretsInEnv, telemetryOf } from '../../src/config/telemetry.js';
import { lastMessages, rotateIfLarge } from '../../src/temporal/embedded/log-file.js';
import { createLog, temporalLoggerFor } from '../../src/temporal/worker/logging.js';

function capture(level, env = {}) {
  const lines = [];
  const log = createLog(level, secretsInEnv(env), { write: (line) => lines.push(JSON.parse(line)) });
  return { lines, logger: temporalLoggerFor(log) };
}

test('an error is logged with its stack and causes, and without its request or any token', () => {
  const { lines, logger } = capture('info', { GITHUB_TOKEN: 'plain-words' });
  const cause = Object.assign(new Error('Refused plain-words'), {
    status: 502,
    request: { body: 'private' },
  });
  const error = new Error(`Cannot push with ghp_${'a'.repeat(36)}`, { cause });
  cause.cause = error;
  logger.warn('Failed for plain-words', {
    error,
    headers: { authorization: 'other' },
    size: 1n,
    taskToken: 'x',
  });

  expect(lines).toEqual([
    {
      ...{ level: 'warn', time: expect.any(String), pid: process.pid, msg: 'Failed for [redacted]' },
      ...{ headers: { authorization: '[redacted]' }, size: '1' },
      error: {
        ...{ type: 'Error', message: 'Cannot push with [redacted]' },
        stack: expect.stringContaining('logging.test.ts'),
        cause: {
          ...{ type: 'Error', message: 'Refused [redacted]', status: 502, cause: '[omitted]' },
          stack: expect.stringContaining('Refused [redacted]'),
        },
      },
    },
  ]);
  expect(JSON.stringify(lines)).not.toMatch(/plain-words|ghp_/);
});

test.each([
  ['info', ['Failing workflow task', 'Step']],
  ['debug', ['Network blip', 'Failing workflow task', 'Step', 'Decision']],
  ['trace', ['Worker state changed', 'Network blip', 'Failing workflow task', 'Step', 'Decision']],
])('the level %s shows %j', (level, expected) => {
  const { lines, logger } = capture(level);
  logger.info('Worker state changed', { sdkComponent: 'worker' });
  logger.warn('Network blip', { sdkComponent: 'core' });
  logger.warn('Failing workflow task', { sdkComponent: 'core' });
  logger.info('Step', { sdkComponent: 'activity' });
  logger.debug('Decision', { sdkComponent: 'activity' });
  expect(lines.map(({ msg }) => msg)).toEqual(expected);
});

test('metrics are off by default, and on loopback unless a host is named', () => {
  expect(telemetryOf({})).toEqual({ logLevel: 'info', metricsAddress: null });
  const env = { TOGREEN_LOG_LEVEL: 'DEBUG', TOGREEN_METRICS_PORT: '9464' };
  expect(telemetryOf(env)).toEqual({ logLevel: 'debug', metricsAddress: '127.0.0.1:9464' });
  expect(telemetryOf({ ...env, TOGREEN_METRICS_HOST: '::1' }).metricsAddress).toBe('[::1]:9464');
});

test.each([
  [{ TOGREEN_LOG_LEVEL: 'loud' }, 'one of trace, debug, info, warn, error'],
  [{ TOGREEN_METRICS_PORT: '0' }, 'is not a port'],
  [{ TOGREEN_METRICS_PORT: '65536' }, 'is not a port'],
  [{ TOGREEN_METRICS_PORT: '1', TOGREEN_METRICS_HOST: 'here' }, 'is not an IP address'],
])('%j is refused', (env, message) => expect(() => telemetryOf(env)).toThrow(message));

test('a large log is rotated under the process that writes it, and its last lines read as plain messages', () => {
  const folder = mkdtempSync(join(tmpdir(), 'togreen-log-'));
  const path = join(folder, 'worker.log');
  const file = openSync(path, 'a');
  writeSync(file, 'x'.repeat(5_000_001));
  rotateIfLarge(path);
  writeSync(file, 'Plain\n{"level":"error","msg":"No token"}\n');
  rotateIfLarge(path);
  closeSync(file);
  expect(statSync(`${path}.old`).size).toBe(5_000_001);
  expect(readFileSync(path, 'utf8')).toMatch(/^Plain/);
  expect(lastMessages(path, 0)).toBe('Plain\nNo token');
  rmSync(folder, { recursive: true });
});
