import { type Actor, type Facts, isSameAccount } from './facts.js';

/**
 * Tells whether this is a person with write access. Other people's text never reaches an agent, and their commands
 * are ignored.
 */
export function isTrusted(actor: Actor, facts: Facts): boolean {
  return !actor.isBot && (facts.writers.includes(actor.login) || isSameAccount(actor, facts.viewer));
}
