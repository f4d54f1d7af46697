import { tmpdir } from 'node:os';
import { programOutput } from '../../config/program-output.js';
import type { Env } from '../../config/env.js';

/** Who togreen commits as, and whether it signs. For a token, this comes from the operator's global git settings. */
export interface GitIdentity {
  name: string | null;
  email: string | null;
  signs: boolean;
}

export async function readGitIdentity(env: Env): Promise<GitIdentity> {
  const keys = '^(user\\.(name|email)|commit\\.gpgsign)$';
  const output = await programOutput('git', ['config', '--null', '--get-regexp', keys], {
    cwd: tmpdir(),
    env,
  });
  const entries = (output ?? '').split('\0').map((entry) => entry.split('\n'));
  const config = new Map(entries.map(([key, value = 'true']) => [key, value]));
  return {
    name: env.GIT_AUTHOR_NAME ?? config.get('user.name') ?? null,
    email: env.GIT_AUTHOR_EMAIL ?? config.get('user.email') ?? null,
    signs: /^(true|yes|on|1)$/i.test(config.get('commit.gpgsign') ?? ''),
  };
}
