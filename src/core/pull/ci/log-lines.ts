/** Lines are kept at twice the width that an excerpt shows, so that a secret is still whole when it is redacted. */
export const MAX_LINE_LENGTH = 2000;

/** V8 keeps a whole string in memory while any slice of it is alive, so the log is decoded in small pieces. */
const DECODED_BYTES = 8192;

/** Calls `onLine` with the start of each line. The rest of a long line is read and dropped. */
export async function readLines(
  chunks: AsyncIterable<Uint8Array>,
  onLine: (line: string) => void,
): Promise<void> {
  const decoder = new TextDecoder();
  let line = '';
  for await (const chunk of chunks) {
    for (let offset = 0; offset < chunk.length; offset += DECODED_BYTES) {
      const text = decoder.decode(chunk.subarray(offset, offset + DECODED_BYTES), { stream: true });
      for (let start = 0; start < text.length;) {
        const newline = text.indexOf('\n', start);
        const end = newline === -1 ? text.length : newline;
        line += text.slice(start, Math.min(end, start + MAX_LINE_LENGTH - line.length));
        if (newline !== -1) {
          if (line !== '') onLine(line);
          line = '';
        }
        start = end + 1;
      }
    }
  }
  if (line !== '') onLine(line);
}

const TIMESTAMP = /^\uFEFF?\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?Z ?/;
const TERMINAL_CODES =
  // eslint-disable-next-line no-control-regex -- these are what it removes
  /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)?)|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]/g;

/** Returns the line as a terminal would show it, without the runner's timestamp. */
export function plainLine(raw: string): string {
  const text = raw.replace(TIMESTAMP, '').replace(TERMINAL_CODES, '').trimEnd();
  return text.includes('\r') ? text.slice(text.lastIndexOf('\r') + 1) : text;
}
