import { drive } from '../../client/drive.js';
import type { Session } from '../../client/session.js';
import { messageOf, TogreenError } from '../../core/errors.js';
import { nameOf, type PullRef } from '../../core/pull-ref.js';
import { hasWriteAccess } from '../../github/write-access.js';
import { readPull } from '../../queries/read.js';
import { readSettings } from '../../queries/settings.js';
import type { Reporting } from '../reporting.js';
import type { EventHint } from './events.js';

type Labelled = NonNullable<EventHint['labelled']>;

const MAX_WAITING = 1000;

/** Starts a run when the `fix` label is added. It handles one event at a time, since each costs GitHub requests. */
export class LabelTrigger {
  #queue: Promise<unknown> = Promise.resolve();
  #waiting = 0;

  constructor(
    private readonly session: Session,
    private readonly reporting: Reporting,
  ) {}

  get isFull(): boolean {
    return this.#waiting >= MAX_WAITING;
  }

  /** Resolves to false if the start was refused or failed, so that a redelivery can try again. */
  added(ref: PullRef, labelled: Labelled): Promise<boolean> {
    this.#waiting++;
    const handled = this.#queue.then(async () => {
      const outcome = await this.#start(ref, labelled).catch((error: unknown) => {
        this.reporting.log(
          `The label "${labelled.label}" started no run on ${nameOf(ref)}. ${messageOf(error)}`,
        );
        return error instanceof TogreenError ? 'refused' : 'failed';
      });
      this.#waiting--;
      this.reporting.metrics.labels.inc({ outcome });
      return outcome !== 'refused' && outcome !== 'failed';
    });
    this.#queue = handled;
    return handled;
  }

  async #start(ref: PullRef, { label, by }: Labelled): Promise<'other' | 'joined' | 'started'> {
    const access = await (await this.session.openReader()).accessTo(ref);
    const pull = { github: access.github, ref };
    const { labels } = await readSettings(access, pull, {});
    const isFix = (name: string): boolean => name.toLowerCase() === labels.fix.toLowerCase();
    if (!isFix(label)) return 'other';
    if (!(await hasWriteAccess(pull, by))) {
      throw new TogreenError(`${by} has no write access. Someone who has must add it.`);
    }
    // A delivery can be late, or sent again days later.
    if (!(await readPull(access, pull)).pull.labels.some(isFix)) {
      throw new TogreenError('It is no longer on the pull request.');
    }
    const { joined } = await drive(this.session, nameOf(ref), { settings: { gate: true } });
    if (!joined) this.reporting.log(`Driving ${nameOf(ref)}, which ${by} labelled "${label}".`);
    return joined ? 'joined' : 'started';
  }
}
