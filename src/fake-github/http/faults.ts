import type { LoggedRequest } from './exchange.js';

/** A string or pattern is tried on `METHOD path`, on the operation and on each GraphQL field. */
export type Match = string | RegExp | ((request: LoggedRequest) => boolean);

export interface Timing {
  /** How many matching requests are affected. The default is 1. */
  times?: number;
  /** `after` lets the request take effect first, so a failure is a lost answer. The default is `before`. */
  when?: 'before' | 'after';
}

export interface Failure {
  /** An HTTP status, a dropped connection or a secondary rate limit. The default is 502. */
  status?: number | 'drop' | 'secondary-limit';
  message?: string;
  /** The answer is a gateway's HTML page, and not JSON. */
  html?: boolean;
  /** Seconds, for the `retry-after` header. */
  retryAfter?: number;
  /** GraphQL can report a secondary limit with 200, and REST with 429. The default is 403. */
  limitStatus?: 200 | 403 | 429;
}

interface Fault extends Required<Timing> {
  match: Match;
  effect: Failure | ((request: LoggedRequest) => unknown);
}

export function matches(match: Match, request: LoggedRequest): boolean {
  if (typeof match === 'function') return match(request);
  const names = [`${request.method} ${request.path}`, request.operation, ...request.fields];
  return names.some((name) => (typeof match === 'string' ? name.includes(match) : name.search(match) >= 0));
}

export class Faults {
  private readonly planned = new Set<Fault>();

  /** Returns a function that withdraws the fault. */
  add(match: Match, effect: Fault['effect'], { times = 1, when = 'before' }: Timing): () => void {
    const fault = { match, effect, times, when };
    this.planned.add(fault);
    return () => this.planned.delete(fault);
  }

  /** Runs the callbacks that are due, up to the first failure. */
  async strike(when: Fault['when'], request: LoggedRequest): Promise<Failure | undefined> {
    for (const fault of [...this.planned]) {
      if (fault.when !== when || fault.times < 1 || !matches(fault.match, request)) continue;
      fault.times -= 1;
      if (typeof fault.effect !== 'function') return fault.effect;
      await fault.effect(request);
    }
    return undefined;
  }
}
