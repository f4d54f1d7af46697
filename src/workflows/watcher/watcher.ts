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
import { detailsOf, headlineOf, pullNumbersText } from '../../core/watcher/details.js';
import { POLLS_BETWEEN_SCANS } from '../../core/watcher/pace.js';
import { numbersOf, Watchlist } from '../../core/watcher/watchlist.js';
import type { Fingerprints } from '../../core/watcher/fingerprint.js';
import { nextPollAt, type PollFailure, whoReads } from '../../core/watcher/poll-failure.js';
import { nudge } from '../messages.js';
import { ActionFailed, attempt } from '../attempt.js';
import {
  ACTIVITY,
  type PollContext,
  type WatcherActivities,
  type WatcherInput,
  type WatcherMemo,
} from './messages.js';

/** Temporal allows a workflow at most 2,000 undelivered signals. */
const MOST_NUDGES_AT_ONCE = 200;

type ActivityName = keyof WatcherActivities;
type Given<Name extends ActivityName> = Parameters<WatcherActivities[Name]>[1];

/** The state of one execution of a watcher, and the steps of its loop. */
export class Watcher {
  readonly watchlist: Watchlist;
  private readonly repo: RepoRef;
  private polledAt: number;
  private scannedAt: number;
  private pollFailure: PollFailure | null;
  private shownSize: number | null = null;

  constructor({ repo, carried }: WatcherInput) {
    this.repo = repo;
    this.watchlist = new Watchlist(carried?.entries);
    this.polledAt = carried?.lookedAt ?? Date.now();
    this.scannedAt = carried?.sweptAt ?? Date.now();
    this.pollFailure = carried?.trouble ?? null;
  }

  carryOver(): WatcherInput {
    const { repo, watchlist, polledAt, scannedAt, pollFailure } = this;
    return {
      repo,
      carried: { entries: watchlist.entries, lookedAt: polledAt, sweptAt: scannedAt, trouble: pollFailure },
    };
  }

  /**
   * Returns true when the next poll is due, and false if a shorter interval or a long history ended the sleep early.
   */
  async sleepUntilDue(): Promise<boolean> {
    const { watchlist, pollFailure } = this;
    const { poll } = watchlist;
    setCurrentDetails(detailsOf(this.repo, watchlist, pollFailure));
    this.showSize(watchlist.size);
    const left = Math.ceil(nextPollAt(this.polledAt, poll, pollFailure) - Date.now());
    if (left <= 0) return true;
    const isInterrupted = (): boolean => watchlist.poll < poll || workflowInfo().continueAsNewSuggested;
    return !(await condition(isInterrupted, left, { summary: headlineOf(watchlist, pollFailure) }));
  }

  async pollAndScan(): Promise<void> {
    this.polledAt = Date.now();
    this.showSize(this.watchlist.size);
    try {
      await this.scan(await this.pollAll());
      this.pollFailure = null;
    } catch (error) {
      if (!(error instanceof ActionFailed)) throw error;
      const { message, retryAt } = error.failure;
      this.pollFailure = { message, retryAt, rounds: (this.pollFailure?.rounds ?? 0) + 1 };
      const { watchlist } = this;
      const readers = { everyone: watchlist.entries, restPolled: watchlist.restTargets(), nobody: [] };
      await this.nudge(numbersOf(readers[whoReads(this.pollFailure)]));
    }
  }

  /**
   * Wakes all runs when the watcher is cancelled. They poll by themselves until it has closed, and then start a new
   * one.
   */
  async releaseRuns(): Promise<void> {
    this.showSize(0);
    // This timer lets Temporal store the memo first. A run that registers later sees it, and does not wait for a
    // nudge.
    await sleep(1);
    await this.nudge(numbersOf(this.watchlist.entries));
  }

  /** Polls every pull request, and returns the numbers of those whose runs were nudged. */
  private async pollAll(): Promise<Set<number>> {
    const { watchlist } = this;
    const [restTargets, batches] = [watchlist.restTargets(), watchlist.pollBatches()];
    const nudged = await this.pollAndNudge(numbersOf(restTargets), ACTIVITY.pollRest, restTargets);
    for (const batch of batches) nudged.push(...(await this.pollAndNudge(batch, ACTIVITY.pollBatch, batch)));
    return new Set(nudged);
  }

  private async pollAndNudge<Name extends ActivityName>(
    numbers: number[],
    name: Name,
    given: Given<Name>,
  ): Promise<number[]> {
    const askedAt = Date.now();
    const fingerprints = await this.runActivity(name, given, `Glancing at ${pullNumbersText(numbers)}`);
    const changed = this.watchlist.applyPoll(fingerprints, askedAt);
    await this.nudge(changed);
    return changed;
  }

  /**
   * Scans the pull requests that are due. Runs that were just nudged are reading anyway, so they wait for the next
   * poll.
   */
  private async scan(nudged: Set<number>): Promise<void> {
    const { watchlist, polledAt } = this;
    const isDue = polledAt >= this.scannedAt + POLLS_BETWEEN_SCANS * watchlist.poll;
    for (const batch of watchlist.scanBatches(isDue ? 'everyone' : 'unsettled', nudged)) {
      const askedAt = Date.now();
      const fingerprints = await this.runActivity(
        ACTIVITY.scanPulls,
        batch,
        `Sweeping ${pullNumbersText(batch)}`,
      );
      await this.nudge(watchlist.applyScan(fingerprints, askedAt));
    }
    if (isDue) this.scannedAt = polledAt;
  }

  private runActivity<Name extends ActivityName>(
    name: Name,
    given: Given<Name>,
    summary: string,
  ): Promise<Fingerprints> {
    const context: PollContext = { repo: this.repo, isPaced: this.watchlist.isPaced };
    return attempt({ setbacks: {} }, name, [context, given], summary);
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
      // Temporal retries every other failure, so this error means that the run has ended.
      this.watchlist.forget(number, askedAt);
    }
  }

  private showSize(watched: number): void {
    if (watched !== this.shownSize) upsertMemo({ watched } satisfies WatcherMemo);
    this.shownSize = watched;
  }
}
