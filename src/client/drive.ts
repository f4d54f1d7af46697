import { isDeepStrictEqual } from 'node:util';
import { chooseAgent } from '../agents/index.js';
import { type Env, variable } from '../config/env.js';
import { nameOf, type PullRef } from '../core/pull-ref.js';
import type { RunStatus } from '../core/run/status.js';
import { FINISHED } from '../core/run/step.js';
import type { Settings } from '../core/settings.js';
import { listed } from '../core/words.js';
import * as messages from '../workflows/messages.js';
import type { PullName, WithSettings } from './options.js';
import { NoRunError, type Runs } from './runs.js';
import type { Session } from './session.js';

export interface Started {
  /** `owner/repo#12` */
  pull: string;
  /** A run was under way already. */
  joined: boolean;
  /** The run's page in the Temporal UI. */
  uiUrl: string | null;
  status: RunStatus;
}

export async function drive(session: Session, pull: PullName, options: WithSettings): Promise<Started> {
  const { env, onProgress } = session.surroundings;
  const ref = await session.resolve(pull);
  const { settings, check } = await (await session.openReader()).preflight(ref, options);
  for (const line of [...check.notes, ...(await introduceAgent(settings, env))]) onProgress(line);

  const runs = await session.openRuns(true);
  const place = { pull: nameOf(ref), uiUrl: runs.uiUrl(ref) };
  // Joining a run to look at it is no consent to more rounds.
  const asksForCap = options.settings?.maxRounds !== undefined;
  for (;;) {
    const started = await runs.start(ref, settings, check.head);
    const status = started ?? (await join(runs, ref, settings, asksForCap, onProgress));
    if (status) return { ...place, joined: started === null, status };
    await runs.untilClosed(ref);
  }
}

/** Says what `auto` chose. Throws if the agent that the embedded worker would need is not installed. */
export async function introduceAgent(settings: Settings, env: Env): Promise<string[]> {
  // Another Temporal's workers may be on other machines, with other agents.
  if (variable(env, 'TEMPORAL_ADDRESS')) return [];
  const { name } = await chooseAgent(settings.agent, env);
  if (settings.agent !== 'auto') return [];
  return name === 'suggestions'
    ? ["No coding agent is installed, so only the reviewers' own suggestions are applied."]
    : [`Agent: ${name}.`];
}

/** Null if the run has ended and is only clearing up, or ends meanwhile. */
async function join(
  runs: Runs,
  ref: PullRef,
  wanted: Settings,
  asksForCap: boolean,
  tell: (line: string) => void,
): Promise<RunStatus | null> {
  const { state, maxRounds } = await runs.status(ref);
  if (FINISHED.includes(state)) return null;
  try {
    const inForce = await runs.steer(ref, async (handle) => {
      if (asksForCap && wanted.maxRounds > maxRounds)
        await handle.executeUpdate(messages.raiseCap, { args: [wanted.maxRounds] });
      await handle.signal(messages.nudge);
      return handle.query(messages.settings);
    });
    for (const line of keptSettings(inForce, wanted)) tell(line);
  } catch (error) {
    if (error instanceof NoRunError) return null;
    throw error;
  }
  return runs.status(ref);
}

function keptSettings(inForce: Settings, wanted: Settings): string[] {
  const kept = (Object.keys(wanted) as (keyof Settings)[])
    .filter((key) => key !== 'maxRounds' && !isDeepStrictEqual(inForce[key], wanted[key]))
    .map((key) => `\`${key}\``);
  return kept.length === 0
    ? []
    : [
        `The run under way keeps the ${listed(kept)} that it started with. To change that, cancel it and drive again.`,
      ];
}
