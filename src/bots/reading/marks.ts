import type { ZodType } from 'zod';
import type { Facts } from '../../core/facts.js';

/** The JSON that follows a marker inside an HTML comment, if it has the expected shape. */
export function jsonAfter<T>(text: string, marker: string, schema: ZodType<T>): T | undefined {
  const start = text.lastIndexOf(marker);
  if (start === -1) return undefined;
  try {
    return schema.parse(JSON.parse(text.slice(start + marker.length, text.indexOf('-->', start))));
  } catch {
    return undefined;
  }
}

/** Bots shorten SHAs, to no fewer than seven characters. */
export function isHead(sha: string | null | undefined, { pull }: Facts): boolean {
  return typeof sha === 'string' && sha.length >= 7 && pull.head.startsWith(sha);
}

/** The full SHA for a shortened one, where the pull request still has that commit. */
export function fullSha(sha: string, facts: Facts): string {
  if (isHead(sha, facts)) return facts.pull.head;
  return facts.commits.find((commit) => commit.sha.startsWith(sha))?.sha ?? sha;
}
