import { z } from 'zod';
import type { Actor } from '../core/pull/facts.js';

export const time = z.iso.datetime({ offset: true }).transform((text) => Date.parse(text));

export const optionalTime = time.nullable().default(null);

export const optionalText = z
  .string()
  .nullish()
  .transform((text) => text ?? '');

/** A REST id. GraphQL sends it as a string, since ids pass 2^31. */
export const restId = z.union([z.string(), z.number()]).transform(String);

export const optionalSha = z
  .object({ oid: z.string() })
  .nullable()
  .transform((commit) => commit?.oid ?? null);

export const pullState = z
  .string()
  .toLowerCase()
  .pipe(z.enum(['open', 'closed', 'merged']));

/** GitHub allows no more labels than this on one pull request. */
export const LABELS = 'labels(first: 100) { nodes { name } }';

export const labelNames = z
  .object({ nodes: z.array(z.object({ name: z.string() })) })
  .transform(({ nodes }) => nodes.map(({ name }) => name));

/** Reads `target { oid }` of a ref that may be gone. */
export const refTip = z
  .object({ target: optionalSha })
  .nullable()
  .transform((ref) => ref?.target ?? null);

export function withoutBotSuffix(login: string): string {
  return login.replace(/\[bot\]$/, '');
}

export function actorOf(login: string, type?: string): Actor {
  return { login: withoutBotSuffix(login), isBot: type === 'Bot' || login.endsWith('[bot]') };
}

export function restLogin({ login, isBot }: Actor): string {
  return isBot ? `${login}[bot]` : login;
}

export const AUTHOR = 'author { __typename login }';

export const author = z
  .object({ __typename: z.string(), login: z.string() })
  .nullable()
  .transform((account) => actorOf(account?.login ?? 'ghost', account?.__typename));

export const restUser = z
  .object({ login: z.string() })
  .nullable()
  .transform((account) => actorOf(account?.login ?? 'ghost'));

export const viewer = z.object({ login: z.string() }).transform(({ login }) => actorOf(login));
