import type { Actor } from '../core/facts.js';
import type { RepoContext } from './client.js';
import { isSameActor } from './values.js';
import { askWriteAccess } from './writers.js';

/** False also when the token may not ask. */
export async function hasWriteAccess(ctx: RepoContext, username: string): Promise<boolean> {
  return (await askWriteAccess(ctx, username)) ?? false;
}

/** An installed App, the token's own account, or a person with write access. */
export async function isInsider(ctx: RepoContext, author: Actor, viewer: Actor): Promise<boolean> {
  return author.isBot || isSameActor(author, viewer) || hasWriteAccess(ctx, author.login);
}
