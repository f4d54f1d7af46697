import { createHash } from 'node:crypto';

/** A short hash. A thousand of these can go into a workflow's history on every poll, so size matters. */
export function digestOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('base64url').slice(0, 8);
}
