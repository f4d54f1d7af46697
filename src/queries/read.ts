import { BOTS } from '../bots/index.js';
import { ownJobIn } from '../config/actions-job.js';
import type { Facts } from '../core/pull/facts.js';
import type { Access } from '../github/auth/access.js';
import type { PullContext } from '../github/client.js';
import { readFacts } from '../github/facts.js';

export { interpretFacts } from '../bots/interpret.js';

export async function readPull({ identity, env }: Access, pull: PullContext): Promise<Facts> {
  const facts = await readFacts(pull, {
    gitEmail: identity.email,
    wantsAnnotations: (run) => BOTS.some((bot) => bot.needsAnnotations?.(run)),
  });
  return { ...facts, ownJob: ownJobIn(env) };
}
