import type { Remote } from './clone.js';

/**
 * Variables to add to `env` for a git that talks to the remote.
 * The token travels in git's environment, so it is in no process list and no config file.
 */
export function credentialsFor({ url, token }: Remote, env: NodeJS.ProcessEnv): Record<string, string> {
  // The empty value drops a header that a CI checkout has stored, since GitHub refuses two.
  const headers = /^https?:/.test(url) ? ['', `Authorization: ${gitAuthorization(token)}`] : [];
  const config = [
    ['credential.helper', ''],
    ['http.lowSpeedLimit', '1'],
    ['http.lowSpeedTime', '120'],
    ...headers.map((header) => [`http.${new URL(url).origin}/.extraHeader`, header]),
  ];
  const first = Number(env.GIT_CONFIG_COUNT ?? 0);
  const pairs = config.flatMap(([key = '', value = ''], index): [string, string][] => [
    [`GIT_CONFIG_KEY_${first + index}`, key],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ]);
  return { ...Object.fromEntries(pairs), GIT_CONFIG_COUNT: String(first + config.length) };
}

export function gitAuthorization(token: string): string {
  return `Basic ${Buffer.from(`x-access-token:${token}`).toString('base64')}`;
}
