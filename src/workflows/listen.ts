import { ApplicationFailure, setHandler } from '@temporalio/workflow';
import { messageOf, TogreenError } from '../core/errors.js';
import { applyDecision, type Decision, raiseCap, resume } from '../core/run/decisions.js';
import { addNote } from '../core/run/ledger.js';
import { asCap, asDecision } from '../core/run/payloads.js';
import { listed } from '../core/words.js';
import * as messages from './messages.js';
import type { Run } from './run.js';

/** Every handler is synchronous: it changes the ledger and wakes the loop, which does the rest. */
export function listen(run: Run, cancel: () => void): void {
  const { ledger, settings } = run;
  const steer = <Result>(change: () => Result): Result => {
    try {
      const result = change();
      run.wake();
      return result;
    } catch (error) {
      throw error instanceof TogreenError ? ApplicationFailure.nonRetryable(error.message, 'refused') : error;
    }
  };

  setHandler(messages.status, () => run.status());
  setHandler(messages.settings, () => settings);
  setHandler(
    messages.patch,
    (digest) => ledger.slices.find((slice) => slice.digest === digest)?.patch ?? null,
  );

  setHandler(messages.cancel, cancel);
  setHandler(messages.nudge, (how) => (how?.quiet ? run.stir() : run.wake()));
  setHandler(messages.pause, () => steer(() => void (ledger.hold = { by: 'person' })));
  setHandler(messages.resume, () => steer(() => resume(ledger, run.snapshot?.pull ?? null)));
  setHandler(messages.overrideCap, (payload) => {
    try {
      steer(() => raiseCap(ledger, settings, asCap(payload)));
    } catch (error) {
      addNote(ledger, `An overrideCap signal was ignored. ${messageOf(error)}`);
    }
  });

  setHandler(messages.raiseCap, (maxRounds) => {
    steer(() => raiseCap(ledger, settings, asCap({ maxRounds })));
    return null;
  });
  setHandler(messages.decide, (payload) =>
    steer(() => {
      const decision = asDecision(payload);
      refuseDuringPush(run, decision);
      return applyDecision(ledger, decision);
    }),
  );
}

function refuseDuringPush({ step }: Run, decision: Decision): void {
  if (step?.action !== 'push' || decision.verb === 'approve') return;
  const leaving = step.given.commits.flatMap(({ slice }) => slice.changes.map(({ id }) => id));
  const tooLate = decision.findings.filter((id) => leaving.includes(id));
  if (tooLate.length === 0) return;
  throw new TogreenError(
    `The fix for ${listed(tooLate)} is being pushed right now. Look at \`togreen status\` in a moment.`,
  );
}
