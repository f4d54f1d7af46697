import type { Actor, CommitStatus, Review, Thread } from '../../src/core/pull/facts.js';
import { comment, review, thread, threadComment } from '../support/facts.js';
import { Clock, SECOND, START } from './clock.js';
import { Random } from './random.js';
import { type Scenario, scenarioOf } from './scenario.js';
import { type Commit, type Defect, MERGE_FAILURES, type Nature, type State } from './state.js';

const PATHS = ['src/stock.ts', 'src/swap.ts', 'docs/guide.md'];
const NATURES: Nature[] = ['simple', 'simple', 'simple', 'risky', 'hard', 'deferrable', 'unclear', 'false'];

/** The model of GitHub: its state over time, and the changes that anyone can make to it. */
export class World {
  readonly clock = new Clock();
  readonly random: Random;
  readonly scenario: Scenario;
  readonly defects: Defect[] = [];
  readonly trace: { at: number; text: string }[] = [];
  /** These are called with each new head that the pull request shows. */
  readonly onHead: ((head: Commit) => void)[] = [];
  state: State;
  private readonly past: State[] = [];
  private readonly commits = new Map<string, Commit>();
  private lastId = 0;

  constructor(seed: number) {
    this.random = new Random(seed);
    this.scenario = scenarioOf(this.random);
    const tip = this.commit(null, 'Hold packets for swap day', { isBroken: this.random.chance(0.2) });
    this.state = {
      ...{ at: START, pull: 'open', tip, head: tip, hasBranch: true, isMergeabilityKnown: true },
      ...{ base: 0, conflictingBase: 0, labels: [], requested: [], issues: [] },
      ...{
        reviews: [],
        threads: [],
        comments: [],
        reactions: [],
        checkRuns: [],
        workflowRuns: [],
        statuses: [],
      },
      isBelowUnmerged: this.scenario.isInStack && this.random.chance(0.5),
      mergeFailure: this.random.chance(0.2) ? this.random.pick(MERGE_FAILURES) : null,
      ...{ objections: [], reviewing: {}, jobs: {}, rounds: 0 },
    };
  }

  get isCalm(): boolean {
    return this.clock.now >= this.scenario.calmAt;
  }

  /** Whether something goes wrong here. */
  fault(weight = 1): boolean {
    return !this.isCalm && this.random.chance(this.scenario.faultRate * weight);
  }

  log(text: string): void {
    this.trace.push({ at: this.clock.now, text });
  }

  id(): number {
    return ++this.lastId;
  }

  /** After a number of seconds in this range. */
  soon(least: number, most: number, happen: () => void): void {
    this.clock.after(this.random.between(least * SECOND, most * SECOND), happen);
  }

  change(changes: Partial<State>): void {
    this.past.push(this.state);
    this.state = { ...this.state, ...changes, at: this.clock.now };
  }

  stateAt(time: number): State {
    return this.state.at <= time ? this.state : (this.past.findLast(({ at }) => at <= time) ?? this.state);
  }

  newDefect(): Defect {
    const { random, defects } = this;
    defects.push({ path: random.pick(PATHS), line: 10 * (defects.length + 1), nature: random.pick(NATURES) });
    return defects[defects.length - 1];
  }

  commit(parent: Commit | null, message: string, changes: Partial<Commit> = {}): Commit {
    const sha = `c${String(this.id()).padStart(6, '0')}`.padEnd(40, 'a');
    const tree = parent ?? { fixed: [], isBroken: false, base: 0 };
    this.commits.set(sha, { ...tree, isOurs: false, ...changes, sha, parent, message, at: this.clock.now });
    return this.commitOf(sha);
  }

  commitOf(sha: string): Commit {
    return this.commits.get(sha) as Commit;
  }

  push(tip: Commit): void {
    this.change({ tip });
    const show = () => {
      if (this.state.tip !== tip || this.state.pull !== 'open') return;
      this.change({ head: tip });
      this.testMergeability();
      for (const listener of this.onHead) listener(tip);
    };
    if (this.fault(3)) this.soon(5, 45, show);
    else show();
  }

  testMergeability(): void {
    if (!this.fault(2)) return;
    this.change({ isMergeabilityKnown: false });
    this.soon(2, 150, () => this.change({ isMergeabilityKnown: true }));
  }

  comment(author: Actor, body: string): void {
    const { now } = this.clock;
    const posted = comment({ id: String(this.id()), author, body, createdAt: now, updatedAt: now });
    this.change({ comments: [...this.state.comments, posted] });
  }

  review(author: Actor, commit: string, body: string, state: Review['state'] = 'COMMENTED'): Review {
    const posted = review({
      id: String(this.id()),
      author,
      commit,
      body,
      state,
      submittedAt: this.clock.now,
    });
    this.change({ reviews: [...this.state.reviews, posted] });
    return posted;
  }

  /** Raises a defect in a review: in a thread with this text, or with null in the review's own body. */
  object({ id: reviewId, author, commit }: Review, defect: Defect, body: string | null): void {
    const { threads, objections } = this.state;
    const at = this.clock.now;
    const first = { id: String(this.id()), author, commit, reviewId, createdAt: at };
    const opened =
      body === null ? [] : [thread({ path: defect.path, line: defect.line }, { ...first, body })];
    const objection = { defect, at, commit: commit as string, threadId: opened[0]?.id ?? null, reviewId };
    this.change({ threads: [...threads, ...opened], objections: [...objections, objection] });
  }

  thread(id: string): Thread {
    return this.state.threads.find((one) => one.id === id) as Thread;
  }

  reply(threadId: string, author: Actor, body: string): void {
    const posted = threadComment({
      id: String(this.id()),
      author,
      body,
      createdAt: this.clock.now,
      reviewId: null,
    });
    this.changeThread(threadId, { comments: [...this.thread(threadId).comments, posted] });
  }

  /** Resolves a thread, or reopens it if given null. */
  resolve(threadId: string, by: Actor | null): void {
    this.changeThread(threadId, { isResolved: by !== null, resolvedBy: by?.login ?? null });
  }

  setStatus(sha: string, status: Omit<CommitStatus, 'updatedAt' | 'url'>): void {
    const others = this.state.statuses.filter((one) => one.sha !== sha || one.context !== status.context);
    this.change({ statuses: [...others, { ...status, sha, updatedAt: this.clock.now, url: null }] });
  }

  /** Adds a run, or replaces the one with its id. */
  putRun<List extends 'checkRuns' | 'workflowRuns'>(list: List, run: State[List][number]): void {
    this.change({ [list]: [...this.state[list].filter(({ id }) => id !== run.id), run] });
  }

  private changeThread(id: string, changes: Partial<Thread>): void {
    this.change({ threads: this.state.threads.map((one) => (one.id === id ? { ...one, ...changes } : one)) });
  }
}
