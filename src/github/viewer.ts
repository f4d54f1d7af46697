import { z } from 'zod';
import type { Actor } from '../core/pull/facts.js';
import type { RepoContext } from './client.js';
import { query } from './graphql.js';
import { viewer } from './values.js';

export async function readViewer(ctx: RepoContext): Promise<Actor> {
  const operation = { action: 'read its own account', document: 'query { viewer { login } }' };
  return (await query(ctx, operation, z.object({ viewer }))).viewer;
}
