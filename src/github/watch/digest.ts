import { createHash } from 'node:crypto';

/** A thousand of these go into a workflow's history on every poll, so they are short. */
export function digestOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('base64url').slice(0, 8);
}
