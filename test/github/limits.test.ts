import { afterEach, expect, jest, test } from '@jest/globals';
import { PassingError } from '../../src/core/errors.js';
import { Throttle } from '../../src/github/throttle.js';
import { readDefaultBranchFile } from '../../src/github/files.js';
import { readRepository } from '../../src/github/repository.js';
import { json, useScriptedHosts } from './scripted-host.js';

const host = useScriptedHosts();
const REPOSITORY = { clone_url: 'seedbank.git', default_branch: 'main', archived: false };
const viaGraphql = (ctx) => readDefaultBranchFile(ctx, ['togreen.yml']);
const setClock = (now) => jest.spyOn(Date, 'now').mockReturnValue(now);
afterEach(() => jest.restoreAllMocks());

test.each([
  ['REST', readRepository, json(403, { message: 'secondary rate limit' }, { 'retry-after': '90' })],
  ['GraphQL', viaGraphql, json(200, { errors: [{ type: 'RATE_LIMITED', message: 'Spent' }] })],
])('one refusal by %s holds every caller until its time', async (_, read, refuse) => {
  const answers = [refuse, json(200, REPOSITORY)];
  const { ctx, requests } = await host((response) => answers.shift()(response));
  const { retryAt } = await read(ctx).catch((error) => error);
  const elsewhere = { ...ctx, ref: { ...ctx.ref, repo: 'other' } };
  await expect(readRepository(elsewhere)).rejects.toMatchObject({ name: 'PassingError', retryAt });
  expect(requests).toHaveLength(1);

  setClock(retryAt);
  expect(await readRepository(elsewhere)).toMatchObject({ defaultBranch: 'main' });
});

test('waiting leaves the last tenth of the allowance to others, until the reset', async () => {
  let remaining = 502;
  const limit = { 'x-ratelimit-limit': '5000', 'x-ratelimit-reset': '4000000000' };
  const { ctx } = await host((response) =>
    json(200, REPOSITORY, { ...limit, 'x-ratelimit-remaining': String(--remaining) })(response),
  );
  const waiting = { ...ctx, keepsReserve: true };
  await readRepository(waiting);
  await readRepository(waiting);
  await expect(readRepository(waiting)).rejects.toMatchObject({ retryAt: 4_000_000_000_000 });
  expect(remaining).toBe(500);

  await readRepository(ctx);
  setClock(4_000_000_000_000);
  await readRepository(waiting);
  expect(remaining).toBe(498);
});

test('twenty requests run at once, and one that fails frees its slot', async () => {
  const pace = new Throttle();
  let [running, most] = [0, 0];
  const fail = async () => {
    most = Math.max(most, ++running);
    await new Promise(setImmediate);
    running--;
    throw new Error('failed');
  };
  expect(await Promise.allSettled(Array.from({ length: 70 }, () => pace.inSlot(fail)))).toHaveLength(70);
  expect(most).toBe(20);
});

test('after a burst, an endpoint makes its callers wait and leaves the others alone', async () => {
  jest.spyOn(performance, 'now').mockReturnValue(0);
  const pace = new Throttle();
  // Only a caller that has to wait notices this.
  const impatient = AbortSignal.abort();
  for (let sent = 0; sent < 100; sent++) await pace.waitToSend('core', 'GET /one', impatient);
  await expect(pace.waitToSend('core', 'GET /one', impatient)).rejects.toThrow(/aborted/);
  await expect(pace.waitToSend('core', 'GET /other', impatient)).resolves.toBeUndefined();
});

test('the write after the 450th of an hour waits until the first is an hour old', async () => {
  setClock(0);
  const pace = new Throttle();
  for (let written = 0; written < 450; written++) await pace.waitToWrite(0);
  const error = await pace.waitToWrite(0).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(PassingError);
  expect(error.retryAt).toBe(3_600_000);
  setClock(error.retryAt);
  await expect(pace.waitToWrite(0)).resolves.toBeUndefined();
});
