import { z } from 'zod';
import { type Actor, type Post, isSameAccount } from '../facts.js';
import { DISPOSITIONS, TIERS } from '../finding.js';
import { BOT_IDS } from '../settings.js';
import { type Marker, MARKER_END, MARKER_START } from './marker.js';

const count = z.int().nonnegative();
const key = z.string();
const sha = z.string().regex(/^[0-9a-f]{40,64}$/);
const recorded = {
  id: z.string().regex(/^[a-z][a-z0-9-]+$/),
  key,
  disposition: z.enum(DISPOSITIONS),
  round: count,
  tier: z.enum(TIERS).optional(),
  commit: sha.optional(),
  issue: count.optional(),
  undone: z.boolean().optional(),
  heard: z.string().optional(),
};
const reported = z.object({
  ...recorded,
  bot: z.enum(BOT_IDS).nullable(),
  path: z.string().nullable(),
  line: z.number().nullable(),
  fingerprint: z.string(),
});
export const markerSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('reply'), ...recorded }),
  z.object({
    kind: z.literal('report'),
    key,
    rounds: count,
    trivialRounds: count,
    costUsd: z.number(),
    commits: z.array(sha),
    findings: z.array(reported),
  }),
  z.object({ kind: z.literal('cap'), key, from: count, to: count, round: count }),
  z.object({
    kind: z.literal('verdict'),
    key,
    sha: z.string(),
    verdict: z.enum(['approved', 'rework', 'human']),
    reason: z.string().optional(),
    issues: z.array(
      z.object({
        path: z.string().nullable(),
        line: z.number().nullable(),
        problem: z.string(),
        fix: z.string(),
      }),
    ),
  }),
  z.object({ kind: z.literal('diff'), key, id: recorded.id, digest: z.string() }),
  z.object({ kind: z.literal('note'), key, by: z.string().optional() }),
]) satisfies z.ZodType<Marker>;

/** Only a body's last line is a marker, so one that is quoted means nothing. */
export function markerIn(body: string): Marker | null {
  const text = body.trimEnd();
  const line = text.slice(text.lastIndexOf('\n') + 1);
  if (!line.startsWith(MARKER_START) || !line.endsWith(MARKER_END)) return null;
  try {
    return markerSchema.parse(JSON.parse(line.slice(MARKER_START.length, -MARKER_END.length)));
  } catch {
    return null;
  }
}

/** Anyone can paste a marker, so it is believed only from togreen's own identity. */
export function markerOf(post: Post, viewer: Actor): Marker | null {
  return isSameAccount(post.author, viewer) ? markerIn(post.body) : null;
}
