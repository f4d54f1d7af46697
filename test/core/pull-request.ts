import { BOTS } from '../../src/bots/index.js';
import type { Facts } from '../../src/core/facts.js';
import type { Assessment, Score, Tier } from '../../src/core/finding.js';
import { collectFindings } from '../../src/core/review/collect.js';
import { choosePanel } from '../../src/core/review/gate.js';
import { absorb, begin } from '../../src/core/run/absorb.js';
import type { Given, Result } from '../../src/core/run/actions.js';
import { applyDecision, type Decision } from '../../src/core/run/decisions.js';
import { emptyLedger } from '../../src/core/run/ledger.js';
import { nextStep } from '../../src/core/run/next.js';
import { reconcile } from '../../src/core/run/reconcile.js';
import { statusOf } from '../../src/core/run/status.js';
import { type Act, isLocal, type Step, type StepName } from '../../src/core/run/step.js';
import { DEFAULT_SETTINGS, type Settings } from '../../src/core/settings.js';
import type { CiReading } from '../../src/core/snapshot.js';
import { takeSnapshot } from '../../src/core/take-snapshot.js';
import {
  checkRun,
  comment,
  facts,
  MINUTE,
  person,
  review,
  thread,
  threadComment,
  workflowRun,
} from '../support/facts.js';

type Results = { [Name in StepName]?: (given: Given<Name>) => Result<Name> };
type Changes = Parameters<typeof facts>[0];

/** Longer than the moment for which a passing list of checks must stay as it is. */
const QUIET = 11_000;
const MOST_STEPS = 500;

export const GREEN = { kind: 'finish', state: 'green' };
export const VALID: Assessment = { classification: 'valid_fix_required', reason: 'It is right.' };
export const FALSE: Assessment = { classification: 'false_premise', reason: 'The caller checks it.' };

export function scored(tier: Tier): Score {
  return { score: { auto: 90, confirm: 60, human: 25 }[tier], tier, signals: [], overrides: [] };
}

/** A pull request whose CI has passed and that Copilot has found clean, but for these changes. */
export function green(changes: Changes = {}, settings: Partial<Settings> = {}): PullRequest {
  const passed = { reviews: [review()], checkRuns: [checkRun()], workflowRuns: [workflowRun()] };
  const chosen: Settings = { ...DEFAULT_SETTINGS, reviewers: ['copilot'], verify: ['npm test'], ...settings };
  return new PullRequest(facts({ ...passed, ...changes }), chosen);
}

/** The same, with one open thread by Copilot. */
export function withFinding(
  settings: Partial<Settings> = {},
  assessment = VALID,
  tier: Tier = 'auto',
): PullRequest {
  return Object.assign(green({ threads: [thread()] }, settings), { assessment, tier });
}

/** Facts, a ledger, and a GitHub and an agent on which every action simply works. */
export class PullRequest {
  ledger = emptyLedger();
  outlook: CiReading['outlook'] = 'unknown';
  /** What the agent makes of every finding. */
  assessment = VALID;
  tier: Tier = 'auto';
  /** Replaces what an action does. */
  results: Results = {};
  readonly done: Act[] = [];
  private lastId = 2000;

  constructor(
    readonly facts: Facts,
    readonly settings: Settings,
  ) {}

  snapshot() {
    const { facts, settings } = this;
    const panel = choosePanel(BOTS, settings, facts, []);
    const findings = collectFindings(facts, [...panel.required, ...panel.optional]);
    return takeSnapshot({ facts, bots: BOTS, panel, findings }, settings, this.outlook);
  }

  /** What one read leads to. */
  next(snapshot = this.snapshot()): Step {
    reconcile(this.ledger, snapshot, this.settings);
    return nextStep(snapshot, this.ledger, this.settings);
  }

  /** Acts until it waits or ends, or is about to take this action. */
  run(stopAt?: StepName): Step {
    let snapshot = this.snapshot();
    for (let count = 0; count < MOST_STEPS; count++) {
      const step = this.next(snapshot);
      if (step.kind === 'wait' && step.summary.includes('late checks')) this.facts.readAt += QUIET;
      else if (step.kind !== 'act' || step.action === stopAt) return step;
      else absorb(this.moment(), step, this.perform(step) as never);
      if (!isLocal(step)) snapshot = this.snapshot();
    }
    throw new Error('It never comes to rest.');
  }

  /** Runs up to this action, which takes effect and whose answer never comes. */
  loseAnswerOf(action: StepName): void {
    this.perform(this.run(action) as Act);
  }

  after(minutes: number): this {
    this.facts.readAt += minutes * MINUTE;
    return this;
  }

  /** A new run against an empty database. */
  restart(): this {
    this.ledger = emptyLedger();
    return this;
  }

  /** A new head, on which nothing has reported yet. */
  push(message = 'More work', isOurs = false): string {
    const sha = `${++this.lastId}`.padEnd(40, 'c');
    this.facts.commits.push({ sha, message, isOurs });
    Object.assign(this.facts.pull, { head: sha, branchTip: sha, pushedAt: this.facts.readAt });
    Object.assign(this.facts, { checkRuns: [], workflowRuns: [], statuses: [] });
    return sha;
  }

  /** CI passes on the head, and Copilot reviews it with a thread for each of these texts. */
  land(...bodies: string[]): this {
    const { facts } = this;
    const commit = facts.pull.head;
    Object.assign(facts, { checkRuns: [checkRun()], workflowRuns: [workflowRun()], reviewRequests: [] });
    facts.reviews.push(review({ id: `${++this.lastId}`, commit }));
    facts.threads.push(...bodies.map((body) => thread({}, { id: `${++this.lastId}`, commit, body })));
    return this;
  }

  say(body: string, author = person()): void {
    this.facts.comments.push(comment({ id: `${++this.lastId}`, author, body, createdAt: this.facts.readAt }));
  }

  reply(body: string, author = person(), to = this.facts.threads[0]): void {
    to.comments.push(threadComment({ id: `${++this.lastId}`, author, body, createdAt: this.facts.readAt }));
  }

  decide(decision: Decision): this {
    applyDecision(this.ledger, decision);
    return this;
  }

  status() {
    return statusOf(this.ledger, null, this.settings, { state: 'working', summary: '', needs: [] });
  }

  ids(): string[] {
    return this.status().findings.map(({ id }) => id);
  }

  actions(): StepName[] {
    return this.done.map(({ action }) => action);
  }

  given<Name extends StepName>(action: Name): Given<Name>[] {
    return this.done.flatMap((step) => (step.action === action ? [step.given as Given<Name>] : []));
  }

  /** The comments that start like this. */
  posted(opening = ''): string[] {
    return this.facts.comments.map(({ body }) => body).filter((body) => body.startsWith(opening));
  }

  /** The first line of each reply in a thread. */
  replies(index = 0): string[] {
    return this.facts.threads[index].comments.slice(1).map(({ body }) => body.split('\n', 1)[0]);
  }

  private moment() {
    return { ledger: this.ledger, settings: this.settings, now: this.facts.readAt };
  }

  private perform(step: Act): unknown {
    this.done.push(step);
    begin(this.moment(), step);
    const effect = this.results[step.action] ?? this.plainResults()[step.action];
    return effect ? effect(step.given as never) : {};
  }

  private sayOnce(key: string, body: string): null {
    if (!this.posted().some((earlier) => earlier.includes(`"key":"${key}"`))) this.say(body);
    return null;
  }

  private plainResults(): Results {
    const { facts, assessment } = this;
    const score = scored(this.tier);
    return {
      audit: () => ({ undone: [] }),
      diagnose: ({ checks }) =>
        Object.fromEntries(
          checks.map(({ key, conclusion }) => [
            key,
            { kind: conclusion === 'failure' ? 'real' : 'infrastructure' },
          ]),
        ),
      assess: ({ subjects }) => ({
        kind: 'done',
        costUsd: 0.25,
        findings: subjects.map(({ finding }) => ({ id: finding.id, assessment, score })),
      }),
      fix: ({ subjects, goal, prefix }) => {
        const ids = subjects.map(({ finding }) => finding.id);
        const key = `k${++this.lastId}`;
        const changes = ids.map(
          (id) => ({ id, outcome: 'fixed', summary: 'It counts the last one.' }) as const,
        );
        const slice = {
          key,
          kind: goal.kind,
          subject: `${prefix}: count`,
          changes,
          patch: '',
          digest: key,
          tree: key,
        };
        const scores = Object.fromEntries(ids.map((id) => [id, score]));
        return { kind: 'done', costUsd: 0.25, slice, scores, unfixed: {}, leftOut: [] };
      },
      push: ({ commits }) => ({
        kind: 'pushed',
        commits: commits.map(({ slice, message }) => ({ key: slice.key, sha: this.push(message, true) })),
        at: facts.readAt,
      }),
      answer: ({ answers }) => ({
        answered: answers.map(({ id, threadId, reply, resolve }) => {
          const target = facts.threads.filter((one) => one.id === threadId)[0];
          if (reply && !target.comments.some(({ body }) => body.includes(reply.key)))
            this.reply(reply.body, person(), target);
          target.isResolved ||= resolve;
          return { id, thread: resolve ? 'resolved' : undefined };
        }),
      }),
      defer: () => ({ number: 42 }),
      requestReview: () => ({ at: facts.readAt }),
      updateBranch: () => ({ at: facts.readAt }),
      comment: ({ key, body }) => this.sayOnce(key, body),
      sweep: () => ({ costUsd: 0 }),
      merge: () => {
        facts.pull.state = 'merged';
        return { kind: 'merged' };
      },
    };
  }
}
