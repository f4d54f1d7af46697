const METER = /(?:Receiving objects|Resolving deltas|Filtering content): +\d+%[^\r\n]*(?=[\r\n])/g;
const CHATTER = /^(?:remote: )?(?:[A-Z][a-z]+ (?:objects|deltas|content|files): |Total \d).*$/gm;
const GAP_MS = 2000;

/** Turns git's progress meter into a line every few seconds. A quick command prints none. */
export function progressOf(
  title: string,
  onProgress: ((line: string) => void) | undefined,
  now: () => number = Date.now,
): (stderr: string) => void {
  let reportedAt = now();
  return (stderr) => {
    const meter = stderr.match(METER)?.at(-1);
    if (meter === undefined || now() - reportedAt < GAP_MS) return;
    reportedAt = now();
    onProgress?.(`${title}. ${meter.replace(/ +/g, ' ').trim()}`);
  };
}

/** Removes the meter, so that an error shows its cause. */
export function withoutProgress(stderr: string): string {
  return stderr.replace(CHATTER, '').trim();
}
