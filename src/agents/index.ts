import type { AgentChoice } from '../core/settings.js';
import type { Agent } from './agent.js';
import { commandAgent } from './command.js';
import { suggestionsAgent } from './suggestions/index.js';

/** The agent that a setting names. */
export async function chooseAgent(choice: AgentChoice, env: NodeJS.ProcessEnv): Promise<Agent> {
  return Promise.resolve(typeof choice === 'object' ? commandAgent(choice.command, env) : suggestionsAgent);
}
