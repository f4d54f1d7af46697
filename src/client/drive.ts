import { isDeepStrictEqual } from 'node:util';
import { chooseAgent } from '../agents/index.js';
import { type Env, variable } from '../config/env.js';
import { nameOf, type PullRef } from '../core/pull-ref.js';
import type { RunStatus } from '../core/run/status.js';
import { FINISHED } from '../core/run/step.js';
import type { Settings } from '../core/settings.js';
import * as messages from '../workflows/messages.js';
import type { PullName, WithSettings } from './options.js';
import type { Runs } from './runs.js';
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
  let started = await runs.start(ref, settings, check.head);
  if (started === null && FINISHED.includes((await runs.status(ref)).state)) {
    // The last run is still clearing up after its ending, which is no run to join.
    await runs.untilClosed(ref);
    started = await runs.start(ref, settings, check.head);
  }
  // Joining a run to look at it is no consent to more rounds.
  const asksForCap = options.settings?.maxRounds !== undefined;
  const status = started ?? (await join(runs, ref, settings, asksForCap, onProgress));
  return { pull: nameOf(ref), joined: started === null, uiUrl: runs.uiUrl(ref), status };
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

async function join(
  runs: Runs,
  ref: PullRef,
  wanted: Settings,
  asksForCap: boolean,
  tell: (line: string) => void,
): Promise<RunStatus> {
  await runs.steer(ref, async (handle) => {
    const inForce = await handle.query(messages.settings);
    if (!isDeepStrictEqual({ ...inForce, maxRounds: 0 }, { ...wanted, maxRounds: 0 })) {
      tell(
        'The run under way keeps the settings that it started with. To change them, cancel it and drive again.',
      );
    }
    const { maxRounds } = await handle.query(messages.status);
    if (asksForCap && wanted.maxRounds > maxRounds)
      await handle.executeUpdate(messages.raiseCap, { args: [wanted.maxRounds] });
    await handle.signal(messages.nudge);
  });
  return runs.status(ref);
}
