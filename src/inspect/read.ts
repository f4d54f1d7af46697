import { BOTS } from '../bots/index.js';
import type { Actor, Facts } from '../core/facts.js';
import { collectFindings } from '../core/review/collect.js';
import { choosePanel } from '../core/review/gate.js';
import type { Settings } from '../core/settings.js';
import type { Reading } from '../core/take-snapshot.js';
import type { PullContext } from '../github/client.js';
import { readFacts } from '../github/facts.js';
import type { Access } from './access.js';

export function readPull({ identity }: Access, pull: PullContext): Promise<Facts> {
  return readFacts(pull, {
    gitEmail: identity.email,
    wantsAnnotations: (run) => BOTS.some((bot) => bot.needsAnnotations?.(run)),
  });
}

export function interpret(facts: Facts, settings: Settings, recentActors: Actor[]): Reading {
  const panel = choosePanel(BOTS, settings, facts, recentActors);
  return {
    facts,
    bots: BOTS,
    panel,
    findings: collectFindings(facts, [...panel.required, ...panel.optional]),
  };
}
