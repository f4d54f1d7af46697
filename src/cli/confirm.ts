import { createInterface } from 'node:readline/promises';
import { TogreenError } from '../core/errors.js';
import type { Togreen } from '../index.js';
import type { Io } from './io.js';
import { approvalView, type FindingWithReply, replyView, type WaitingFinding } from './view/status.js';

const ANSWERS = ['yes', 'no', 'redo', 'skip'] as const;
const ABOUT_FIX = 'Push this fix? [y]es, [n]o, [r]edo with guidance, [s]kip: ';
const ABOUT_REPLY = 'Send this reply? [y]es, [n]o: decline in my own words, [r]edo: fix it instead, [s]kip: ';
type Answer = (typeof ANSWERS)[number];

/** Asks a question and returns the answer, or null once the input has ended. */
type Ask = (question: string) => Promise<string | null>;

export interface Keyboard {
  input: NodeJS.ReadableStream;
  output: NodeJS.WritableStream;
  onInterrupt: () => void;
}

/** Shows one diff or reply, asks whether it may go out, and sends the answer to the run. Ctrl-D at any question skips it. */
export async function confirm(
  togreen: Togreen,
  io: Io,
  pull: string,
  finding: WaitingFinding | FindingWithReply,
  { input, output, onInterrupt }: Keyboard,
): Promise<Answer> {
  const diff = finding.digest === null ? null : await togreen.diff(pull, finding.digest);
  const { reply } = finding;
  if (diff !== null) output.write(`\n${approvalView(finding, diff)}\n`);
  else if (reply) output.write(`\n${replyView({ ...finding, reply })}\n`);
  else return 'skip';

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

async function decide(
  togreen: Togreen,
  pull: string,
  { id, digest, reply }: WaitingFinding | FindingWithReply,
  ask: Ask,
): Promise<Answer> {
  const answer = await choose(ask, reply ? ABOUT_REPLY : ABOUT_FIX);
  if (answer === 'yes') await togreen.approve(pull, [`${id}@${reply?.digest ?? digest ?? ''}`]);
  if (answer === 'yes' || answer === 'skip') return answer;

  const text = await ask(answer === 'no' ? 'Reason, for the reply: ' : 'Guidance: ');
  // Without words of the operator's, a stock sentence that they have not seen would go out.
  if (text === null || (reply && answer === 'no' && text.trim() === '')) return 'skip';
  if (answer === 'no') await togreen.reject(pull, [id], { reason: text });
  else await togreen.retry(pull, id, { guidance: text });
  return answer;
}

async function choose(ask: Ask, question: string): Promise<Answer> {
  for (;;) {
    const typed = await ask(question);
    const word = (typed ?? 'skip').trim().toLowerCase();
    const answer = ANSWERS.find((candidate) => word === candidate || word === candidate[0]);
    if (answer) return answer;
  }
}
