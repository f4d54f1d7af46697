import type { Facts } from '../facts.js';
import { GLANCE_SIZE, MOST_WATCHED_CLOSELY, SETTLING_MS, SWEEP_SIZE } from './pace.js';
import { differs, overlay, type Sightings, type Sign } from './sign.js';

/** Where to look for one pull request's changes. */
export interface Target {
  number: number;
  head: string;
  base: string;
  /** A refused request is charged every time, so these are not asked for. */
  unreadable: Facts['unreadable'];
}

export interface Enlistment extends Target {
  poll: number;
  /** Whether its settings keep to GitHub's secondary limits. */
  isPaced: boolean;
  /** Whether a new base can help it, even if GitHub's merge state stays the same. */
  mindsBase: boolean;
  /** What a sweep finds as long as nothing has changed since the run's read. */
  expected: Sign;
}

export interface Entry extends Enlistment {
  enlistedAt: number;
  /** What the last glance found. */
  glanced: Sign;
  /** Until a complete sweep that begins after this time, it is swept in every round. */
  settlesAt: number | null;
}

/**
 * The runs that one watcher looks out for.
 *
 * Whenever a glance finds anything but what it found before, the run is nudged, and reads after that glance.
 * This holds for the first glance too, so no change can hide between a run's read and its enlisting.
 */
export class Roster {
  private readonly byNumber: Map<number, Entry>;

  constructor(entries: Entry[] = []) {
    this.byNumber = new Map(entries.map((entry) => [entry.number, entry]));
  }

  /** The longest-waiting first. */
  get entries(): Entry[] {
    return [...this.byNumber.values()];
  }

  get size(): number {
    return this.byNumber.size;
  }

  /** The most impatient run sets the pace. */
  get poll(): number {
    return Math.min(...this.entries.map(({ poll }) => poll));
  }

  get isPaced(): boolean {
    return this.entries.some(({ isPaced }) => isPaced);
  }

  enlist(enlistment: Enlistment, now: number): void {
    const known = this.byNumber.get(enlistment.number);
    const isSame = known?.head === enlistment.head && !differs(known.expected, enlistment.expected);
    this.byNumber.set(enlistment.number, {
      ...enlistment,
      enlistedAt: now,
      glanced: known?.glanced ?? [],
      settlesAt: isSame ? known.settlesAt : now + SETTLING_MS,
    });
  }

  /** A run that has enlisted since the question was asked is a new one, and stays. */
  forget(number: number, askedAt: number): void {
    const entry = this.byNumber.get(number);
    if (entry && entry.enlistedAt < askedAt) this.byNumber.delete(number);
  }

  /** Changing groups costs a run one read, so the close group changes only when someone leaves it. */
  closeGroup(): Target[] {
    return this.entries
      .slice(0, MOST_WATCHED_CLOSELY)
      .map(({ number, head, base, unreadable }) => ({ number, head, base, unreadable }));
  }

  farGroups(): number[][] {
    return groupsOf(this.entries.slice(MOST_WATCHED_CLOSELY), GLANCE_SIZE);
  }

  sweepGroups(who: 'everyone' | 'unsettled', except: Set<number>): number[][] {
    const isDue = ({ number, settlesAt }: Entry): boolean =>
      (who === 'everyone' || settlesAt !== null) && !except.has(number);
    return groupsOf(this.entries.filter(isDue), SWEEP_SIZE);
  }

  /**
   * Returns the runs to nudge. A sign's first part tells only that the base has moved. One merge must not cost a
   * thousand full reads, so it is left to the sweep that follows to say whose merge state has changed.
   */
  afterGlance(sightings: Sightings, askedAt: number): number[] {
    return this.absorb(sightings, askedAt, (entry, seen) => {
      if (!differs(entry.glanced, seen)) return false;
      const isConcerned = entry.mindsBase || differs(entry.glanced.slice(1), seen.slice(1));
      entry.glanced = overlay(entry.glanced, seen);
      entry.settlesAt = askedAt + SETTLING_MS;
      return isConcerned;
    });
  }

  /** Returns the runs to nudge. */
  afterSweep(sightings: Sightings, askedAt: number): number[] {
    return this.absorb(sightings, askedAt, (entry, seen) => {
      const isComplete = !seen.includes(null);
      if (isComplete && entry.settlesAt !== null && entry.settlesAt <= askedAt) entry.settlesAt = null;
      return differs(entry.expected, seen);
    });
  }

  private absorb(
    sightings: Sightings,
    askedAt: number,
    hasChanged: (entry: Entry, seen: Sign) => boolean,
  ): number[] {
    const changed: number[] = [];
    for (const entry of this.entries) {
      const seen = sightings[entry.number];
      if (seen === null) this.forget(entry.number, askedAt);
      else if (seen && hasChanged(entry, seen)) changed.push(entry.number);
    }
    return changed;
  }
}

export function numbersOf(targets: Target[]): number[] {
  return targets.map(({ number }) => number);
}

function groupsOf(entries: Entry[], size: number): number[][] {
  return Array.from({ length: Math.ceil(entries.length / size) }, (_, index) =>
    numbersOf(entries.slice(index * size, (index + 1) * size)),
  );
}

/** Anyone can send a workflow anything, and a watcher that throws would leave all its runs waiting. */
export function isEnlistment(payload: unknown): payload is Enlistment {
  const { number, head, base, unreadable, poll, expected } = Object(payload) as Record<string, unknown>;
  return (
    [number, poll].every((value) => typeof value === 'number' && value > 0) &&
    Number.isSafeInteger(number) &&
    [head, base].every((value) => typeof value === 'string') &&
    [unreadable, expected].every((value) => Array.isArray(value))
  );
}
