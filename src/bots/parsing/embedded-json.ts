import type { ZodType } from 'zod';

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
