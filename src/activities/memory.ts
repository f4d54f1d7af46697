import type { Actor } from '../core/facts.js';
import type { CiReading } from '../core/snapshot.js';
import type { Reading } from '../core/take-snapshot.js';
import type { RepoEvidence } from '../core/triage/evidence.js';
import { Recruiter } from './watcher/recruiter.js';

const LIFETIME_MS = 10 * 60_000;

/** Keeps the latest values for a few minutes. */
class Recent<Value> {
  private readonly values = new Map<string, { value: Value; at: number }>();

  constructor(private readonly most: number) {}

  get(key: string): Value | undefined {
    const found = this.values.get(key);
    return found && Date.now() - found.at < LIFETIME_MS ? found.value : undefined;
  }

  set(key: string, value: Value): void {
    this.values.delete(key);
    this.values.set(key, { value, at: Date.now() });
    const [oldest] = this.values.keys();
    if (this.values.size > this.most && oldest !== undefined) this.values.delete(oldest);
  }

  async obtain(key: string, read: () => Promise<Value>): Promise<Value> {
    const known = this.get(key);
    if (known !== undefined) return known;
    const value = await read();
    this.set(key, value);
    return value;
  }
}

/** What a worker saves itself from reading again. Losing it costs only requests. */
export class Memory {
  readonly recruiter = new Recruiter();
  readonly readings = new Recent<Reading>(20);
  readonly evidence = new Recent<Map<string, RepoEvidence>>(20);
  readonly actors = new Recent<Actor[]>(1000);
  readonly secondIdentity = new Recent<Actor | null>(1);
  readonly outlooks = new Recent<CiReading['outlook']>(1000);
  readonly cloneUrls = new Recent<string>(1000);
  readonly conventions = new Recent<string>(100);
}
