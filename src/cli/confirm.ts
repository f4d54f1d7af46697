import { createInterface } from 'node:readline/promises';
import { TogreenError } from '../core/errors.js';
import type { Togreen } from '../index.js';
import type { Io } from './io.js';
import { approvalView, type Awaited } from './view/status.js';

const ANSWERS = ['yes', 'no', 'redo', 'skip'] as const;
type Answer = (typeof ANSWERS)[number];

/** Null once the input has ended. */
type Ask = (question: string) => Promise<string | null>;

export interface Keyboard {
  input: NodeJS.ReadableStream;
  output: NodeJS.WritableStream;
  onInterrupt: () => void;
}

/** Shows one diff and passes on what the person says about exactly that diff. Ctrl-D skips it, at any question. */
export async function confirm(
  togreen: Togreen,
  io: Io,
  pull: string,
  finding: Awaited,
  { input, output, onInterrupt }: Keyboard,
): Promise<Answer> {
  const diff = await togreen.diff(pull, finding.digest);
  if (diff === null) return 'skip';
  output.write(`\n${approvalView(finding, diff)}\n`);

  const terminal = createInterface({ input, output }).on('SIGINT', onInterrupt);
  const closed = new Promise<null>((resolve) => terminal.once('close', () => resolve(null)));
  const ask: Ask = (question) => Promise.race([terminal.question(question).catch(() => null), closed]);
  try {
    return await decide(togreen, pull, finding, ask);
  } catch (error) {
    // Someone may have decided from another terminal meanwhile.
    if (!(error instanceof TogreenError)) throw error;
    io.progress(error.message);
    return 'skip';
  } finally {
    terminal.close();
    output.write('\n');
  }
}

async function decide(togreen: Togreen, pull: string, { id, digest }: Awaited, ask: Ask): Promise<Answer> {
  const answer = await choose(ask);
  if (answer === 'yes') await togreen.approve(pull, [`${id}@${digest}`]);
  if (answer === 'yes' || answer === 'skip') return answer;

  const text = await ask(answer === 'no' ? 'Reason, for the reply: ' : 'Guidance: ');
  if (text === null) return 'skip';
  if (answer === 'no') await togreen.reject(pull, [id], { reason: text });
  else await togreen.retry(pull, id, { guidance: text });
  return answer;
}

async function choose(ask: Ask): Promise<Answer> {
  for (;;) {
    const typed = await ask('Push this fix? [y]es, [n]o, [r]edo with guidance, [s]kip: ');
    const word = (typed ?? 'skip').trim().toLowerCase();
    const answer = ANSWERS.find((candidate) => word === candidate || word === candidate[0]);
    if (answer) return answer;
  }
}
