import {
  condition,
  getExternalWorkflowHandle,
  isCancellation,
  setCurrentDetails,
  sleep,
  upsertMemo,
  workflowInfo,
} from '@temporalio/workflow';
import { type RepoRef, workflowIdOf } from '../../core/pull-ref.js';
import { detailsOf, headlineOf, named } from '../../core/watcher/details.js';
import { POLLS_BETWEEN_SWEEPS } from '../../core/watcher/pace.js';
import { numbersOf, Roster } from '../../core/watcher/roster.js';
import type { Sightings } from '../../core/watcher/sign.js';
import { nextRoundAt, type Trouble, whoReads } from '../../core/watcher/trouble.js';
import { nudge } from '../messages.js';
import { ActionFailed, attempt } from '../perform.js';
import type { Lookout, WatcherActivities, WatcherInput, WatcherMemo } from './messages.js';

/** Temporal allows a workflow 2,000 signals on their way. */
const MOST_NUDGES_AT_ONCE = 200;

type Look = keyof WatcherActivities;
type Given<Name extends Look> = Parameters<WatcherActivities[Name]>[1];

/** The state of one execution of a watcher, and the steps of its loop. */
export class Watcher {
  readonly roster: Roster;
  private readonly repo: RepoRef;
  private lookedAt: number;
  private sweptAt: number;
  private trouble: Trouble | null;
  private shownSize: number | null = null;

  constructor({ repo, carried }: WatcherInput) {
    this.repo = repo;
    this.roster = new Roster(carried?.entries);
    this.lookedAt = carried?.lookedAt ?? Date.now();
    this.sweptAt = carried?.sweptAt ?? Date.now();
    this.trouble = carried?.trouble ?? null;
  }

  carryOver(): WatcherInput {
    const { repo, roster, lookedAt, sweptAt, trouble } = this;
    return { repo, carried: { entries: roster.entries, lookedAt, sweptAt, trouble } };
  }

  /** True when the next round is due. False when something else needs attention first. */
  async rest(): Promise<boolean> {
    const { roster, trouble } = this;
    const { poll } = roster;
    setCurrentDetails(detailsOf(this.repo, roster, trouble));
    this.showSize(roster.size);
    const left = Math.ceil(nextRoundAt(this.lookedAt, poll, trouble) - Date.now());
    if (left <= 0) return true;
    const isInterrupted = (): boolean => roster.poll < poll || workflowInfo().continueAsNewSuggested;
    return !(await condition(isInterrupted, left, { summary: headlineOf(roster, trouble) }));
  }

  async look(): Promise<void> {
    this.lookedAt = Date.now();
    this.showSize(this.roster.size);
    try {
      await this.sweep(await this.glance());
      this.trouble = null;
    } catch (error) {
      if (!(error instanceof ActionFailed)) throw error;
      const { message, retryAt } = error.setback;
      this.trouble = { message, retryAt, rounds: (this.trouble?.rounds ?? 0) + 1 };
      const { roster } = this;
      const groups = { everyone: roster.entries, close: roster.closeGroup(), nobody: [] };
      await this.nudge(numbersOf(groups[whoReads(this.trouble)]));
    }
  }

  /** The runs poll until this execution has closed, and then start another. */
  async dismiss(): Promise<void> {
    this.showSize(0);
    // Whoever enlists after this pause has passed sees the memo, and does not count on a nudge.
    await sleep(1);
    await this.nudge(numbersOf(this.roster.entries));
  }

  /** Returns who was nudged. */
  private async glance(): Promise<Set<number>> {
    const { roster } = this;
    const [close, far] = [roster.closeGroup(), roster.farGroups()];
    const nudged = await this.glanceAt(numbersOf(close), 'glanceClosely', close);
    for (const group of far) nudged.push(...(await this.glanceAt(group, 'glanceFromAfar', group)));
    return new Set(nudged);
  }

  private async glanceAt<Name extends Look>(
    numbers: number[],
    name: Name,
    given: Given<Name>,
  ): Promise<number[]> {
    const askedAt = Date.now();
    const sightings = await this.ask(name, given, `Glancing at ${named(numbers)}`);
    const changed = this.roster.afterGlance(sightings, askedAt);
    await this.nudge(changed);
    return changed;
  }

  /** Those who were just nudged are reading anyway, and are swept in the next round. */
  private async sweep(nudged: Set<number>): Promise<void> {
    const { roster, lookedAt } = this;
    const isDue = lookedAt >= this.sweptAt + POLLS_BETWEEN_SWEEPS * roster.poll;
    for (const group of roster.sweepGroups(isDue ? 'everyone' : 'unsettled', nudged)) {
      const askedAt = Date.now();
      const sightings = await this.ask('sweepPulls', group, `Sweeping ${named(group)}`);
      await this.nudge(roster.afterSweep(sightings, askedAt));
    }
    if (isDue) this.sweptAt = lookedAt;
  }

  private ask<Name extends Look>(name: Name, given: Given<Name>, summary: string): Promise<Sightings> {
    const lookout: Lookout = { repo: this.repo, isPaced: this.roster.isPaced };
    return attempt({ setbacks: {} }, name, [lookout, given], summary);
  }

  private async nudge(numbers: number[]): Promise<void> {
    for (let start = 0; start < numbers.length; start += MOST_NUDGES_AT_ONCE) {
      const some = numbers.slice(start, start + MOST_NUDGES_AT_ONCE);
      await Promise.all(some.map((number) => this.nudgeOne(number)));
    }
  }

  private async nudgeOne(number: number): Promise<void> {
    const askedAt = Date.now();
    try {
      await getExternalWorkflowHandle(workflowIdOf({ ...this.repo, number })).signal(nudge, { quiet: true });
    } catch (error) {
      if (isCancellation(error)) throw error;
      // Temporal itself retries everything but a run that has ended.
      this.roster.forget(number, askedAt);
    }
  }

  private showSize(watched: number): void {
    if (watched !== this.shownSize) upsertMemo({ watched } satisfies WatcherMemo);
    this.shownSize = watched;
  }
}
