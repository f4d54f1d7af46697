import { drive } from '../../client/drive.js';
import type { Session } from '../../client/session.js';
import { messageOf, TogreenError } from '../../core/errors.js';
import { nameOf, type PullRef } from '../../core/pull-ref.js';
import { hasWriteAccess } from '../../github/write-access.js';
import { readPull } from '../../inspect/read.js';
import { readSettings } from '../../inspect/settings.js';
import type { Reporting } from '../reporting.js';
import type { Hint } from './events.js';

type Labelled = NonNullable<Hint['labelled']>;

const MOST_WAITING = 1000;

/** Starts a run when the `fix` label is added. Labels are looked at one by one, since each costs requests. */
export class Labels {
  #line: Promise<unknown> = Promise.resolve();
  #waiting = 0;

  constructor(
    private readonly session: Session,
    private readonly reporting: Reporting,
  ) {}

  get isFull(): boolean {
    return this.#waiting >= MOST_WAITING;
  }

  /** Resolves to false if it started nothing for a reason that may go away. */
  added(ref: PullRef, labelled: Labelled): Promise<boolean> {
    this.#waiting++;
    const turn = this.#line.then(async () => {
      const outcome = await this.#start(ref, labelled).catch((error: unknown) => {
        this.reporting.tell(
          `The label "${labelled.label}" started no run on ${nameOf(ref)}. ${messageOf(error)}`,
        );
        return error instanceof TogreenError ? 'refused' : 'failed';
      });
      this.#waiting--;
      this.reporting.metrics.labels.inc({ outcome });
      return outcome !== 'refused' && outcome !== 'failed';
    });
    this.#line = turn;
    return turn;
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
    if (!joined) this.reporting.tell(`Driving ${nameOf(ref)}, which ${by} labelled "${label}".`);
    return joined ? 'joined' : 'started';
  }
}
