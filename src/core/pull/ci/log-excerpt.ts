import { beginsPrivateKey } from '../../redact.js';
import { plainLine, readLines } from './log-lines.js';
import { LogStep } from './log-step.js';

const STEP_START = '##[group]Run ';
const CLEANUP_START = /^(?:Post job cleanup\.|Cleaning up orphan processes|Stop and remove container)/;
/** The runner echoes a step's script in this colour. */
const SCRIPT_COLOUR = '\x1b[36;1m';
const SETTINGS_START = /^(?:shell: |env:$|with:$)/;
const KEY_MATERIAL = /^\s*(?:[A-Za-z0-9+/=]+|(?:Proc-Type|DEK-Info): .*)$/;
const SEPARATOR = '\n\n';

/**
 * The part of a job's log that explains its failure: the failing step's command, the lines around its
 * errors and its end. It is redacted, at most `maxChars` long, and read in constant memory.
 */
export async function excerptLog(
  chunks: AsyncIterable<Uint8Array>,
  { maxChars }: { maxChars: number },
): Promise<string> {
  const log = new JobLog();
  await readLines(chunks, (line) => log.add(line));
  const steps = log.finish();
  const share = Math.floor((maxChars - SEPARATOR.length * (steps.length - 1)) / steps.length);
  return steps
    .map((step) => step.render(share))
    .filter((text) => text !== '')
    .join(SEPARATOR);
}

/** Splits a log into steps and keeps the few that can explain a failure. */
class JobLog {
  private step = new LogStep();
  private section: 'script' | 'settings' | 'output' = 'output';
  private inCleanup = false;
  private inPrivateKey = false;
  /**
   * The first and the last failed step are kept. A step that is allowed to fail can come before the real cause,
   * and a step that always runs can come after it.
   */
  private readonly failures: LogStep[] = [];
  private lastStep = this.step;

  add(raw: string): void {
    const text = plainLine(raw);
    if (text === '' || this.isKeyMaterial(text)) return;
    if (text.startsWith(STEP_START)) {
      this.nextStep();
      this.section = 'script';
      this.step.addCommand(text.slice('##[group]'.length));
    } else if (CLEANUP_START.test(text)) {
      this.nextStep();
      this.inCleanup = true;
      this.section = 'output';
      this.step.addCommand(text);
    } else if (text === '##[endgroup]') {
      this.section = 'output';
    } else if (this.section === 'script' && raw.includes(SCRIPT_COLOUR)) {
      this.step.addCommand(text);
    } else if (this.section === 'script' && SETTINGS_START.test(text)) {
      // A step's inputs and environment are long, and the likeliest place for a secret.
      this.section = 'settings';
    } else if (this.section !== 'settings' || text.startsWith('##[error]')) {
      this.step.addOutput(text);
    }
  }

  /** Returns the steps that failed or, if none did, the last step before the cleanup. */
  finish(): LogStep[] {
    this.nextStep();
    return this.failures.length > 0 ? this.failures : [this.lastStep];
  }

  private nextStep(): void {
    const { step, failures, inCleanup } = this;
    if (step.failed && !(inCleanup && failures.length > 0)) failures.splice(1, 1, step);
    if (!step.isEmpty && !inCleanup) this.lastStep = step;
    this.step = new LogStep();
  }

  /** A private key is dropped while the log is read, since an excerpt could lose the line that marks it as a key. */
  private isKeyMaterial(text: string): boolean {
    if (this.inPrivateKey && KEY_MATERIAL.test(text)) return true;
    this.inPrivateKey = beginsPrivateKey(text);
    return false;
  }
}
