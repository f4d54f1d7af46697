import { createInterface } from 'node:readline/promises';
import { TogreenError } from '../core/errors.js';
import type { Togreen } from '../index.js';
import type { Io } from './io.js';
import { approvalView, type Awaited } from './view/status.js';

const ANSWERS = { y: 'approve', n: 'reject', r: 'retry', s: 'skip' } as const;
type Answer = (typeof ANSWERS)[keyof typeof ANSWERS];

/** Shows one diff and passes on what the person says about exactly that diff. */
export async function confirm(
  togreen: Togreen,
  io: Io,
  pull: string,
  finding: Awaited,
  onInterrupt: () => void,
): Promise<Answer> {
  const { id, digest } = finding;
  const diff = await togreen.diff(pull, digest);
  if (diff === null) return 'skip';
  process.stdout.write(`\n${approvalView(finding, diff)}\n`);

  const terminal = createInterface({ input: process.stdin, output: process.stdout }).on(
    'SIGINT',
    onInterrupt,
  );
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('s')));
  const ask = (question: string): Promise<string> =>
    Promise.race([terminal.question(question).catch(() => 's'), closed]);
  try {
    let answer: Answer | undefined;
    while (answer === undefined) {
      const key = (await ask('Push this fix? [y]es, [n]o, [r]edo with guidance, [s]kip: '))
        .trim()
        .toLowerCase()[0];
      answer = Object.entries(ANSWERS).find(([letter]) => letter === key)?.[1];
    }
    if (answer === 'approve') await togreen.approve(pull, [`${id}@${digest}`]);
    if (answer === 'reject')
      await togreen.reject(pull, [id], { reason: await ask('Reason, for the reply: ') });
    if (answer === 'retry') await togreen.retry(pull, id, { guidance: await ask('Guidance: ') });
    return answer;
  } catch (error) {
    // Someone may have decided from another terminal meanwhile.
    if (!(error instanceof TogreenError)) throw error;
    io.progress(error.message);
    return 'skip';
  } finally {
    terminal.close();
  }
}
