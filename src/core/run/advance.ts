import { TogreenError } from '../errors.js';
import type { Snapshot } from '../pull/snapshot.js';
import { applyMessage, wakeForPerson } from './commands/messages.js';
import type { Message, RunEvent } from './events.js';
import { addNote } from './ledger.js';
import { afterFailure, afterResult, readAgain } from './loop.js';
import { groupReport, type GroupReport, leaveGroup } from './membership.js';
import { type Draft, type RunData, type AdvanceInput, upgraded } from './state.js';
import type { Step } from './step.js';
import { isEndingStep } from './steps/table.js';

/** What `advance` returns: the changed run, and what the workflow is to do. */
export interface Advanced {
  run: RunData;
  snapshot: Snapshot | null;
  /** The next step. Null means that the current step goes on. */
  step: Step | null;
  /** The step under way is to be cancelled. How it ends comes back as an event. */
  cancelsStep?: boolean;
  /** The answer to an update. */
  reply?: { value: unknown } | { refusal: string };
  /** A report to send to the queue or stack that the run belongs to. */
  report?: GroupReport;
}

const NO_SLOT =
  'It has waited for minutes for a free agent slot. More `maxAgents`, or more workers, would help.';

type Reaction = Pick<Advanced, 'step' | 'cancelsStep' | 'reply'>;

/**
 * Applies one event to a run, and chooses what happens next. This is a pure function, which the workflow calls as a
 * local activity. History therefore holds its results and never replays it, so any rule may change under a running
 * workflow.
 */
export function advance(state: AdvanceInput, event: RunEvent, now: number): Advanced {
  const draft: Draft = { ...state, run: upgraded(state.run), now };
  const reaction = react(draft, event);
  const report = groupReport(draft, reaction.step ?? state.step);
  return { run: draft.run, snapshot: draft.snapshot, ...reaction, report };
}

function react(draft: Draft, event: RunEvent): Reaction {
  const { run, step } = draft;
  switch (event.kind) {
    case 'started':
      Object.assign(run, { parent: event.parent, lastRead: null, reportKey: null });
      return { step: readAgain(draft) };
    case 'done':
      return { step: step?.kind === 'act' ? afterResult(draft, step, event.result) : null };
    case 'failed':
      return { step: step?.kind === 'act' ? afterFailure(draft, step, event.failure) : null };
    case 'no_slot':
      addNote(run.ledger, NO_SLOT);
      return { step: readAgain(draft) };
    case 'woke':
      // A message may have ended the wait just before its timer did.
      return { step: step?.kind === 'wait' ? readAgain(draft) : null };
    case 'signal':
    case 'update':
      return onMessage(draft, event);
    case 'undelivered':
      if (event.to === run.coordinator && leaveGroup(run)) wakeForPerson(run);
      return interruption(draft);
    case 'crashed':
      return onCrash(draft, event.message, event.isStepOver);
    case 'refresh':
      return { step: null };
  }
}

function onMessage(draft: Draft, message: Message): Reaction {
  try {
    const value = applyMessage(draft, message);
    return { ...interruption(draft), reply: { value } };
  } catch (error) {
    if (!(error instanceof TogreenError)) throw error;
    // A signal has no reply, so its refusal is shown as a note in the status.
    if (message.kind === 'signal') addNote(draft.run.ledger, ignoredSignal(message.name, error.message));
    return { step: null, reply: { refusal: error.message } };
  }
}

function ignoredSignal(name: string, why: string): string {
  return `${/^[aeiou]/.test(name) ? 'An' : 'A'} ${name} signal was ignored. ${why}`;
}

/** A wait ends when someone asks for a read. An activity is cut short only when the run is cancelled. */
function interruption(draft: Draft): Reaction {
  const { run, step } = draft;
  if (step?.kind === 'wait') return { step: (run.wakeUp ?? run.ending) ? readAgain(draft) : null };
  return { step: null, cancelsStep: run.ending !== null && step?.kind === 'act' && !isEndingStep(step) };
}

/**
 * After a bug in a rule, the run is paused instead of failed. It can then still be queried, cancelled, or resumed
 * after an upgrade.
 */
function onCrash(draft: Draft, message: string, isStepOver: boolean): Reaction {
  const { run, step } = draft;
  const cause = `togreen met a fault of its own: ${message} Please report it, with the stack trace from the worker's log.`;
  if (!isStepOver || step?.kind !== 'act') return { step: null, reply: { refusal: cause } };
  run.ledger.hold ??= { by: 'error', cause };
  const failure = { kind: 'obstructed', message: cause, retryAt: null } as const;
  return { step: afterFailure(draft, step, failure) };
}
