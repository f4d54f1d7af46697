import { copyFileSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';

const MAX_LOG_BYTES = 5_000_000;
const LINES_SHOWN = 4;

/**
 * Moves the content of a log that has grown too large to `<path>.old`. The file is copied and emptied rather than
 * renamed, because a running process holds it open as its stdout and stderr.
 */
export function rotateIfLarge(path: string): void {
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) <= MAX_LOG_BYTES) return;
  try {
    copyFileSync(path, `${path}.old`);
  } finally {
    truncateSync(path);
  }
}

/** The last few lines after byte `start`, for a person to read: a JSON line is reduced to its message. */
export function lastMessages(path: string, start: number): string {
  const text = stripVTControlCharacters(readFileSync(path).subarray(start).toString());
  return text.trim().split('\n').slice(-LINES_SHOWN).map(messageIn).join('\n');
}

function messageIn(line: string): string {
  try {
    const { msg } = JSON.parse(line) as { msg?: unknown };
    return typeof msg === 'string' ? msg : line;
  } catch {
    return line;
  }
}
