import type { Actor } from '../../src/core/pull/facts.js';
import { bot, checkRun, COPILOT, reaction } from '../support/facts.js';
import type { BotName } from './scenario.js';
import type { Commit, Defect } from './state.js';
import type { World } from './world.js';

export const ACCOUNTS: Record<BotName, Actor> = {
  copilot: COPILOT,
  coderabbit: bot('coderabbitai'),
  gemini: bot('gemini-code-assist'),
};

export const COPILOT_OVERVIEW = '## Pull request overview\n\nAdds packet reservations.';

/** How one review ends. Each vendor shows it in its own way. */
interface Endings {
  land(): void;
  fail(): void;
}

export function wordsFor({ line }: Defect): string {
  return `${line % 40 === 0 ? '[nitpick] ' : ''}Defect ${line} loses a packet. Ask @ines-oak, it fixes #3.`;
}

export function reviewUnasked(world: World, commit: Commit): void {
  const { bots, copilotReviewsPushes } = world.scenario;
  if (copilotReviewsPushes) startReview(world, 'copilot', commit);
  if (bots.includes('coderabbit')) world.soon(1, 20, () => startReview(world, 'coderabbit', commit));
}

/** A bot that is asked by comment shows nothing for a while, and may never answer. */
export function hearComment(world: World, body: string): void {
  const name = body.startsWith('/gemini') ? 'gemini' : 'coderabbit';
  if (world.fault()) world.log(`${name} ignores the request`);
  else world.soon(1, 40, () => startReview(world, name, world.state.head));
}

export function startReview(world: World, name: BotName, commit: Commit): void {
  if (world.state.reviewing[`${name} ${commit.sha}`]?.stage === 'working') return;
  const reach = (stage: 'working' | 'failed' | 'landed') => {
    world.log(`${name} on ${commit.sha.slice(0, 7)}: ${stage}`);
    const reviewing = { ...world.state.reviewing, [`${name} ${commit.sha}`]: { stage, at: world.clock.now } };
    world.change({ reviewing });
  };
  reach('working');
  const { land, fail } = VENDORS[name](world, commit, reach);
  const isLate = world.fault(0.5);
  world.soon(isLate ? 400 : 20, isLate ? 1200 : 100, () => (world.fault(1.5) ? fail() : land()));
}

type Vendor = (world: World, commit: Commit, reach: (stage: 'failed' | 'landed') => void) => Endings;

const VENDORS: Record<BotName, Vendor> = {
  copilot(world, commit, reach) {
    const { sha } = commit;
    const startedAt = world.clock.now;
    const run = {
      ...checkRun({ id: world.id(), name: COPILOT.login, app: COPILOT.login, suiteId: null, startedAt }),
      sha,
    };
    world.change({ requested: [...world.state.requested, COPILOT] });
    world.soon(1, 15, () => {
      world.change({ requested: world.state.requested.filter((actor) => actor !== COPILOT) });
      world.putRun('checkRuns', { ...run, status: 'in_progress', conclusion: null, completedAt: null });
    });
    const conclude = (conclusion: string) =>
      world.putRun('checkRuns', { ...run, conclusion, completedAt: world.clock.now });
    const post = () => {
      const found = defectsIn(world, commit);
      const hidden = found.filter(() => world.random.chance(0.35));
      const review = world.review(COPILOT, sha, COPILOT_OVERVIEW + suppressed(hidden));
      for (const defect of found)
        world.object(review, defect, hidden.includes(defect) ? null : wordsFor(defect));
      reach('landed');
    };
    return {
      land() {
        conclude('success');
        if (world.fault(3)) world.soon(1, 90, post);
        else post();
      },
      fail() {
        conclude('failure');
        const excuse = world.random.pick([
          null,
          'Copilot encountered an error and was unable to review this pull request.',
          'Copilot was unable to review this pull request because the quota is spent.',
        ]);
        if (excuse) world.review(COPILOT, sha, excuse);
        reach('failed');
      },
    };
  },

  coderabbit(world, commit, reach) {
    const creator = ACCOUNTS.coderabbit;
    const report = (state: 'pending' | 'success', description: string) =>
      world.setStatus(commit.sha, { context: 'CodeRabbit', state, description, creator });
    report('pending', 'Review in progress');
    return {
      land() {
        postInline(world, creator, commit, (count) => `**Actionable comments posted: ${count}**`);
        report('success', 'Review completed');
        reach('landed');
      },
      fail() {
        report('success', 'Review rate limited');
        reach('failed');
      },
    };
  },

  gemini(world, commit, reach) {
    const account = ACCOUNTS.gemini;
    const eyes = reaction({ login: account.login, content: 'eyes', createdAt: world.clock.now });
    world.change({ reactions: [eyes] });
    return {
      land() {
        postInline(world, account, commit, () => '## Code Review\n\nAdds packet reservations.');
        reach('landed');
      },
      fail() {
        world.comment(account, 'Gemini encountered an error creating the review.');
        reach('failed');
      },
    };
  },
};

/** Picks the defects for a review: some that were raised before and remain, and perhaps new ones. */
export function defectsIn(world: World, { fixed }: Commit): Defect[] {
  const { random, scenario, defects, isCalm } = world;
  const again = defects.filter(({ line }) => !fixed.includes(line) && random.chance(isCalm ? 0.1 : 0.3));
  const fresh = !isCalm && random.chance(scenario.pickiness) ? random.between(1, 3) : 0;
  return [...again, ...Array.from({ length: fresh }, () => world.newDefect())];
}

function postInline(world: World, account: Actor, commit: Commit, body: (count: number) => string): void {
  const found = defectsIn(world, commit);
  const review = world.review(account, commit.sha, body(found.length));
  for (const defect of found) world.object(review, defect, wordsFor(defect));
}

function suppressed(defects: Defect[]): string {
  if (defects.length === 0) return '';
  const entries = defects.map((defect) => `**${defect.path}:${defect.line}**\n* ${wordsFor(defect)}\n`);
  const summary = `<summary>Comments suppressed due to low confidence (${defects.length})</summary>`;
  return `\n\n<details>\n${summary}\n\n${entries.join('\n')}</details>`;
}
