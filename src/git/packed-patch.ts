import { createHash } from 'node:crypto';
import { gunzipSync, gzipSync } from 'node:zlib';

/** Compresses a patch so that a workflow can store it. The digest names this exact patch in an approval. */
export function packPatch(patch: Buffer): { patch: string; digest: string } {
  return {
    patch: gzipSync(patch).toString('base64'),
    digest: createHash('sha256').update(patch).digest('hex').slice(0, 12),
  };
}

export function unpackPatch(packed: string): Buffer {
  return gunzipSync(Buffer.from(packed, 'base64'));
}
