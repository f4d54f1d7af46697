import { tmpdir } from 'node:os';
import { ask } from '../config/ask.js';
import type { Env } from '../config/env.js';

/** The operator's git settings, as they are outside any repository. */
export interface Identity {
  name: string | null;
  email: string | null;
  signs: boolean;
}

export async function readIdentity(env: Env): Promise<Identity> {
  const keys = '^(user\\.(name|email)|commit\\.gpgsign)$';
  const output = await ask('git', ['config', '--null', '--get-regexp', keys], { cwd: tmpdir(), env });
  const entries = (output ?? '').split('\0').map((entry) => entry.split('\n'));
  const config = new Map(entries.map(([key, value = 'true']) => [key, value]));
  return {
    name: env.GIT_AUTHOR_NAME ?? config.get('user.name') ?? null,
    email: env.GIT_AUTHOR_EMAIL ?? config.get('user.email') ?? null,
    signs: /^(true|yes|on|1)$/i.test(config.get('commit.gpgsign') ?? ''),
  };
}
