import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from '@jest/globals';
import { endpointOf, findCredentials } from '../../src/config/github.js';
import { homeOf, privateDir } from '../../src/config/home.js';
import { namedTemporal } from '../../src/config/temporal.js';

let scratch;
beforeEach(() => {
  scratch = mkdtempSync(join(tmpdir(), 'togreen-env-'));
});
afterEach(() => rmSync(scratch, { recursive: true }));

describe('homeOf', () => {
  test('keeps everything under TOGREEN_HOME', () => {
    expect(homeOf({ TOGREEN_HOME: '~/tg/', HOME: '/u' })).toEqual({
      configDir: '/u/tg',
      dataDir: '/u/tg/data',
      cacheDir: '/u/tg/cache',
      logDir: '/u/tg/logs',
    });
  });

  test('follows XDG on Linux, which ignores relative paths', () => {
    expect(
      homeOf({ HOME: '/u', TOGREEN_HOME: '', XDG_CACHE_HOME: '/c', XDG_DATA_HOME: 'd' }, 'linux'),
    ).toEqual({
      configDir: '/u/.config/togreen',
      dataDir: '/u/.local/share/togreen',
      cacheDir: '/c/togreen',
      logDir: '/u/.local/state/togreen',
    });
  });

  test('uses Library on macOS', () => {
    expect(homeOf({ HOME: '/u' }, 'darwin').logDir).toBe('/u/Library/Logs/togreen');
  });

  test('folders are private', () => {
    expect(statSync(privateDir(join(scratch, 'a/b'))).mode & 0o777).toBe(0o700);
  });

  test('a folder that cannot be made points to TOGREEN_HOME', () => {
    writeFileSync(join(scratch, 'file'), '');
    expect(() => privateDir(join(scratch, 'file/data'))).toThrow('Set TOGREEN_HOME');
  });
});

describe('endpointOf', () => {
  test.each([
    [undefined, 'https://api.github.com', 'https://api.github.com/graphql', 'github.com'],
    ['https://github.com/', 'https://api.github.com', 'https://api.github.com/graphql', 'github.com'],
    [
      'https://api.acme.ghe.com',
      'https://api.acme.ghe.com',
      'https://api.acme.ghe.com/graphql',
      'acme.ghe.com',
    ],
    ['https://Git.test/api/v3/', 'https://git.test/api/v3', 'https://git.test/api/graphql', 'git.test'],
    [
      'https://git.test:8443',
      'https://git.test:8443/api/v3',
      'https://git.test:8443/api/graphql',
      'git.test:8443',
    ],
    ['http://127.0.0.1:81', 'http://127.0.0.1:81', 'http://127.0.0.1:81/graphql', '127.0.0.1:81'],
  ])('%s', (GITHUB_API_URL, apiUrl, graphqlUrl, host) => {
    expect(endpointOf({ GITHUB_API_URL })).toEqual({ apiUrl, graphqlUrl, host });
  });

  test.each(['git.test', 'localhost:80', 'https://me:secret@git.test'])('refuses %s', (GITHUB_API_URL) => {
    expect(() => endpointOf({ GITHUB_API_URL })).toThrow(/^GITHUB_API_URL (?!.*secret)/);
  });
});

describe('findCredentials', () => {
  test('prefers GITHUB_TOKEN, and passes over a blank one', async () => {
    expect(await findCredentials({ GITHUB_TOKEN: 'a\n', GH_TOKEN: 'b' })).toEqual({ token: 'a' });
    expect(await findCredentials({ GITHUB_TOKEN: '', GH_TOKEN: 'b' })).toEqual({ token: 'b' });
  });

  test('asks gh about the host in use', async () => {
    writeFileSync(join(scratch, 'gh'), '#!/bin/sh\necho "$1-$2-$4"', { mode: 0o755 });
    expect(await findCredentials({ PATH: scratch, GITHUB_API_URL: 'https://git.test' })).toEqual({
      token: 'auth-token-git.test',
    });
  });

  test('says how to get one', async () => {
    await expect(findCredentials({ PATH: scratch })).rejects.toThrow('gh auth login --hostname github.com');
  });

  test('refuses a mangled token without showing it', async () => {
    await expect(findCredentials({ GH_TOKEN: 'sec\nret' })).rejects.toThrow(
      /^GH_TOKEN holds a space(?!.*sec)/,
    );
  });
});

describe('namedTemporal', () => {
  test('is null without an address', async () => {
    expect(await namedTemporal({ TEMPORAL_ADDRESS: ' ', TEMPORAL_NAMESPACE: 'n' })).toBeNull();
  });

  test("reads Temporal's standard variables", async () => {
    const target = await namedTemporal({
      TEMPORAL_ADDRESS: 'temporal.test:7233',
      TEMPORAL_NAMESPACE: 'team',
      TEMPORAL_API_KEY: 'key',
      TEMPORAL_CONFIG_FILE: join(scratch, 'absent.toml'),
    });
    expect(target).toMatchObject({
      namespace: 'team',
      connectionOptions: { address: 'temporal.test:7233', apiKey: 'key', tls: expect.anything() },
    });
  });

  test('refuses a URL', async () => {
    await expect(namedTemporal({ TEMPORAL_ADDRESS: 'http://localhost:7233' })).rejects.toThrow(
      'host and a port',
    );
  });
});
