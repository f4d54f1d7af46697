import { redact } from '../../redact.js';
import { MAX_LINE_LENGTH } from './log-lines.js';

interface Line {
  number: number;
  text: string;
}

const ERROR =
  /##\[error\]|(?:Error|Exception)(?::| \[)|\b(?:error|fatal|panic)(?::|\[| [A-Z]+\d)|\b(?:ERROR|FAIL|FAILED|FAILURE|Traceback|panicked)\b|\bERR!|npm error|\d +error |^\s*(?:not ok |[●✕✖✗×] |E {3}|Fail(?:ed|ure)s?\b|\d+\) )/;
const PASSED = /^\s*(?:[✓✔√]|ok |PASS\b|--- PASS|# Subtest)/;

const LINES_BEFORE = 3;
const LINES_AFTER = 15;
const COMMAND_LINES = 20;
const KEPT_LINES = 120;
const CLOSING_LINES = 8;
const GAP = '[…]';

/** Keeps one step's command, the lines around its errors, and its last lines. Its size is bounded. */
export class LogStep {
  failed = false;
  private count = 0;
  private readonly command: Line[] = [];
  private readonly firstErrors: Line[] = [];
  private readonly lastErrors: Line[] = [];
  private readonly tail: Line[] = [];
  private keptThrough = 0;
  private keepUntil = 0;

  get isEmpty(): boolean {
    return this.count === 0;
  }

  addCommand(text: string): void {
    const isEcho = this.command.length === 1 && this.command[0]?.text === `Run ${text}`;
    if (!isEcho && this.command.length < COMMAND_LINES) this.command.push({ number: ++this.count, text });
  }

  addOutput(text: string): void {
    const line = { number: ++this.count, text };
    pushBounded(this.tail, line);
    if (ERROR.test(text) && !PASSED.test(text)) {
      this.failed ||= text.startsWith('##[error]');
      this.keepUntil = line.number + LINES_AFTER;
    }
    if (line.number > this.keepUntil) return;
    const unkept = Math.min(LINES_BEFORE + 1, line.number - this.keptThrough);
    for (const near of this.tail.slice(-unkept)) {
      if (this.firstErrors.length < KEPT_LINES) this.firstErrors.push(near);
      else pushBounded(this.lastErrors, near);
    }
    this.keptThrough = line.number;
  }

  /** Returns the most useful lines that fit, in their order, and marks the gaps between them. */
  render(maxChars: number): string {
    const backwards = this.tail.toReversed();
    // Each group may fill the excerpt up to its share. The first error is often the cause of the others.
    const groups: [Line[], number][] = [
      [this.command, 0.2],
      [backwards.slice(0, CLOSING_LINES), 0.4],
      [this.firstErrors, 0.7],
      [this.lastErrors.toReversed(), 0.85],
      [backwards.slice(0, KEPT_LINES / 3), 1],
      [this.firstErrors, 1],
    ];
    const width = Math.min(MAX_LINE_LENGTH / 2, Math.max(40, Math.floor(maxChars / 6)));
    const chosen = new Map<number, string>();
    let used = 0;
    for (const [lines, share] of groups) {
      for (const { number, text } of lines) {
        if (chosen.has(number)) continue;
        const shown = shorten(redact(text), width);
        const neighbours = Number(chosen.has(number - 1)) + Number(chosen.has(number + 1));
        const cost = shown.length + 1 + (1 - neighbours) * (GAP.length + 1);
        if (used + cost > maxChars * (chosen.size === 0 ? 1 : share)) break;
        used += cost;
        chosen.set(number, shown);
      }
    }
    return [...chosen]
      .sort(([a], [b]) => a - b)
      .map(([number, text]) => (number === 1 || chosen.has(number - 1) ? text : `${GAP}\n${text}`))
      .join('\n');
  }
}

/** Trims in batches, since shifting an array for each of a million lines is slow. */
function pushBounded(lines: Line[], line: Line): void {
  if (lines.push(line) >= 2 * KEPT_LINES) lines.splice(0, KEPT_LINES);
}

function shorten(text: string, width: number): string {
  return text.length > width ? `${text.slice(0, width - 1).replace(/[\uD800-\uDBFF]$/, '')}…` : text;
}
