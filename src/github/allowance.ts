import { PassingError } from '../core/errors.js';
import { clockTime } from '../core/words.js';
import type { Answer } from './failures.js';

export type Resource = 'core' | 'graphql';

const RESERVED_SHARE = 0.1;

/** What GitHub has said about a token's limits. Every caller hears it before it asks. */
export class Allowance {
  readonly #budgets = new Map<Resource, { remaining: number; reserve: number; resetAt: number }>();
  #refusal: { message: string; until: number } | null = null;

  /** Throws instead of letting a request go out that GitHub would refuse, or that would eat the reserve. */
  admit(resource: Resource, keepsReserve: boolean): void {
    const now = Date.now();
    if (this.#refusal && now < this.#refusal.until) {
      throw new PassingError(this.#refusal.message, this.#refusal.until);
    }
    const budget = this.#budgets.get(resource);
    if (!keepsReserve || !budget || now >= budget.resetAt || budget.remaining > budget.reserve) return;
    throw new PassingError(
      `GitHub's rate limit is nearly reached, and togreen leaves the rest to you until ${clockTime(budget.resetAt)}.`,
      budget.resetAt,
    );
  }

  /** A server that has its limits switched off sends no such headers. */
  heedHeaders(resource: Resource, headers: Answer['headers']): void {
    const [limit = NaN, remaining = NaN, reset = NaN] = ['limit', 'remaining', 'reset'].map((name) =>
      Number(headers[`x-ratelimit-${name}`]),
    );
    if ([limit, remaining, reset].some(Number.isNaN)) return;
    this.#budgets.set(resource, { remaining, reserve: limit * RESERVED_SHARE, resetAt: reset * 1000 });
  }

  /** Going on after a refusal risks a ban, so one refusal holds everyone. Returns the error. */
  heedFailure(error: Error): Error {
    const until = error instanceof PassingError ? error.retryAt : undefined;
    if (until !== undefined && until > (this.#refusal?.until ?? 0)) {
      this.#refusal = { message: error.message, until };
    }
    return error;
  }
}
