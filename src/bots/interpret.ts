import type { Actor, Facts } from '../core/pull/facts.js';
import { collectFindings } from '../core/pull/findings/collect.js';
import { chooseBots } from '../core/pull/reviewers/reviewer.js';
import type { PullReading } from '../core/pull/take-snapshot.js';
import type { Settings } from '../core/settings.js';
import { allBots } from './all.js';

/** Chooses the bots that count, and has their adapters parse the findings. It makes no requests. */
export function interpretFacts(facts: Facts, settings: Settings, recentActors: Actor[]): PullReading {
  const all = allBots(facts, settings);
  const chosenBots = chooseBots(all, settings, facts, recentActors);
  const bots = [...all.known, ...all.declared];
  return { facts, bots, chosenBots, ...collectFindings(facts, chosenBots, settings) };
}
