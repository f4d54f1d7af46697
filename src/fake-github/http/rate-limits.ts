import type { Account } from '../model/accounts.js';
import { ApiError } from '../model/errors.js';
import type { World } from '../model/world.js';
import { refusal, type Answer } from './exchange.js';
import type { Failure } from './faults.js';

export type Resource = 'core' | 'graphql';

export interface Budget {
  limit: number;
  remaining: number;
  /** When the budget resets, in seconds since the epoch. */
  reset: number;
}

const HOURLY_LIMIT = 5000;
const MINUTE_MS = 60_000;

/** An account's tokens share its budgets. */
export class RateLimits {
  private readonly budgets = new Map<string, Budget>();
  private readonly writeTimes = new Map<Account, number[]>();

  constructor(private readonly world: World) {}

  budget(account: Account, resource: Resource): Budget {
    const key = `${resource} ${account.login}`;
    const now = this.world.now() / 1000;
    const known = this.budgets.get(key);
    if (known && now < known.reset) return known;
    const limit = known?.limit ?? HOURLY_LIMIT;
    const fresh = { limit, remaining: limit, reset: Math.ceil(now) + 3600 };
    this.budgets.set(key, fresh);
    return fresh;
  }

  headers(account: Account, resource: Resource): Record<string, string> {
    const { limit, remaining, reset } = this.budget(account, resource);
    return {
      'x-ratelimit-limit': String(limit),
      'x-ratelimit-remaining': String(remaining),
      'x-ratelimit-used': String(limit - remaining),
      'x-ratelimit-reset': String(reset),
      'x-ratelimit-resource': resource,
    };
  }

  exhausted(account: Account, resource: Resource): Answer {
    const message = `API rate limit exceeded for user ID ${account.id}.`;
    if (resource === 'core') return refusal(new ApiError(403, message));
    const type = this.world.quirks.graphqlLimitType;
    const error =
      type === 'RATE_LIMITED'
        ? { type, message }
        : { type, code: 'graphql_rate_limit', message: message.replace('exceeded', 'already exceeded') };
    return { status: 200, json: { errors: [error] } };
  }

  /** Counts a write, or refuses it when the last minute has had too many. */
  admitWrite(account: Account): Answer | undefined {
    const now = this.world.now();
    const recent = (this.writeTimes.get(account) ?? []).filter((at) => at > now - MINUTE_MS);
    if (recent.length >= this.world.quirks.writesPerMinute) {
      return secondaryLimit({ retryAfter: Math.ceil(((recent[0] ?? now) + MINUTE_MS - now) / 1000) });
    }
    this.writeTimes.set(account, [...recent, now]);
    return undefined;
  }
}

export function secondaryLimit({ retryAfter, limitStatus = 403 }: Failure): Answer {
  const message = 'You have exceeded a secondary rate limit. Please wait a few minutes before you try again.';
  const answer =
    limitStatus === 200
      ? { status: 200, json: { errors: [{ message }] } }
      : refusal(new ApiError(limitStatus, message));
  return { ...answer, headers: retryAfter === undefined ? {} : { 'retry-after': String(retryAfter) } };
}
