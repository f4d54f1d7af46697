import { generateKeyPairSync } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, jest, test } from '@jest/globals';
import { diagnoseSetup } from '../../src/cli/diagnose-setup.js';
import { findCredentials } from '../../src/config/github.js';
import { readRepository } from '../../src/github/repository.js';
import { openAccess } from '../../src/github/auth/access.js';
import { startStandIn } from '../../src/fake-github/index.js';
import { createApp } from './support.js';

const BOT = 'mender[bot]';
const directory = mkdtempSync(join(tmpdir(), 'togreen-app-'));
let github, env;

beforeAll(async () => {
  github = await startStandIn({ directory });
  const home = { PATH: process.env.PATH, HOME: directory, TOGREEN_HOME: directory };
  env = { ...home, GITHUB_API_URL: github.url, ...(await createApp(github, 'mender')) };
  for (const [owner, name] of [
    ['acme', 'shop'],
    ['acme', 'site'],
    ['bolt', 'nuts'],
  ]) {
    github.createRepo({ owner, name, collaborators: { [BOT]: 'write' } });
  }
});
afterEach(() => jest.restoreAllMocks());
afterAll(async () => {
  await github.close();
  rmSync(directory, { recursive: true, force: true });
});

const refOf = (owner, repo) => ({ host: new URL(github.url).host, owner, repo });
const SHOP = () => refOf('acme', 'shop');
const minted = () => github.requestsTo('/access_tokens').length;
const readWith = (access) => readRepository({ github: access.github, ref: SHOP() });

test('each installation has one token and one connection, however many ask at once', async () => {
  const [accessTo, before] = [await openAccess(env), minted()];
  const [shop, again, site, nuts] = await Promise.all(
    [SHOP(), refOf('Acme', 'Shop'), refOf('acme', 'site'), refOf('bolt', 'nuts')].map(accessTo),
  );
  expect(again.github).toBe(shop.github);
  expect(site.github).toBe(shop.github);
  expect(nuts.github).not.toBe(shop.github);
  expect(nuts.token).not.toBe(shop.token);
  expect(minted() - before).toBe(2);
});

test("commits are the bot's, whoever the operator is to git", async () => {
  const { identity } = await (await openAccess({ ...env, GIT_AUTHOR_NAME: 'Marta' }))(SHOP());
  expect(identity).toEqual({
    name: BOT,
    email: expect.stringMatching(/^\d+\+mender\[bot]@users\.noreply\./),
    signs: false,
  });
});

test('an expired token is renewed, also for those who hold the connection', async () => {
  const accessTo = await openAccess(env);
  const first = await accessTo(SHOP());
  jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 61 * 60_000);
  await expect(readWith(first)).rejects.toThrow('does not accept the token');
  const second = await accessTo(SHOP());
  expect(second.token).not.toBe(first.token);
  expect(second.github).toBe(first.github);
  expect(await readWith(first)).toMatchObject({ canPush: true });
});

test('a failure to get a token passes, and is not remembered', async () => {
  const accessTo = await openAccess(env);
  github.fail('/access_tokens', { status: 502 });
  await expect(accessTo(SHOP())).rejects.toMatchObject({ name: 'PassingError' });
  expect(await readWith(await accessTo(SHOP()))).toMatchObject({ canPush: true });
});

test('a repository without the App is named, and works once it is installed', async () => {
  const accessTo = await openAccess(env);
  const repo = github.createRepo({ owner: 'acme', name: 'vault' });
  await expect(accessTo(refOf('acme', 'vault'))).rejects.toThrow('not installed on acme/vault');
  repo.collaborators[BOT] = 'write';
  expect((await accessTo(refOf('acme', 'vault'))).identity.name).toBe(BOT);
});

test("another App's key is refused", async () => {
  const { GITHUB_APP_PRIVATE_KEY } = await createApp(github, 'other');
  const accessTo = await openAccess({ ...env, GITHUB_APP_PRIVATE_KEY });
  await expect(accessTo(SHOP())).rejects.toThrow("does not accept the App's key");
});

test('the key may have CRLF, be on one line or be base64, and a token beats it', async () => {
  const pem = env.GITHUB_APP_PRIVATE_KEY;
  for (const key of [pem.replaceAll('\n', '\r\n'), pem.replaceAll('\n', '\\n'), btoa(pem)]) {
    expect(await findCredentials({ ...env, GITHUB_APP_PRIVATE_KEY: key })).toEqual(
      await findCredentials(env),
    );
  }
  expect(await findCredentials({ ...env, GH_TOKEN: 'mine' })).toEqual({ token: 'mine' });
});

const curve = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' });

test.each([
  ['no id', { GITHUB_APP_ID: '' }, /^A GitHub App needs both/],
  ['no key', { GITHUB_APP_PRIVATE_KEY: '' }, /^A GitHub App needs both/],
  ['the key as the id', { GITHUB_APP_ID: curve }, /^GITHUB_APP_ID is not an id[^-]*$/],
  ['a path', { GITHUB_APP_PRIVATE_KEY: '/keys/app.pem' }, /not to its path/],
  ['another kind of key', { GITHUB_APP_PRIVATE_KEY: curve }, /is not an RSA private key[^-]*$/],
])('%s is refused without quoting a value', async (_, change, message) => {
  await expect(findCredentials({ ...env, ...change })).rejects.toThrow(message);
});

test('doctor says what an App still needs', async () => {
  const verdict = async (change) =>
    (await diagnoseSetup({ ...env, ...change })).find(({ name }) => name === 'github');
  expect(await verdict(await createApp(github, 'unused'))).toMatchObject({
    state: 'problem',
    detail: expect.stringMatching(/^Install/),
  });
  expect(await verdict()).toMatchObject({
    state: 'warning',
    detail: expect.stringContaining('allowAuthors'),
  });
  writeFileSync(join(directory, 'config.yml'), 'allowAuthors: marta');
  expect(await verdict()).toMatchObject({ state: 'ok', detail: expect.stringContaining('the App mender') });
});

test("doctor says whether TOGREEN_USER_TOKEN is a person's", async () => {
  const detail = async (TOGREEN_USER_TOKEN) =>
    (await diagnoseSetup({ ...env, TOGREEN_USER_TOKEN })).find(({ name }) => name === 'requests')?.detail;
  expect(await detail(github.issueToken('ines'))).toContain('as ines');
  expect(await detail(github.issueToken(BOT))).toContain('belongs to the bot mender');
  expect(await detail('expired')).toMatch(/^TOGREEN_USER_TOKEN does not work\..*Set it to a valid token\.$/);
});
