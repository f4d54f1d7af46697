import type { ConnectOptions } from './client/options.js';
import { Togreen } from './client/togreen.js';

export type { ConnectOptions } from './client/options.js';
export type { Togreen } from './client/togreen.js';
export { PassingError, TogreenError } from './core/errors.js';
export type { GroupStatus } from './core/queues/status.js';
export type { RunStatus } from './core/run/status.js';
export type { CheckResult } from './inspect/check.js';
export type { TriageResult } from './inspect/triage.js';
export type { WhyResult } from './inspect/why.js';

/** A client with the CLI's verbs. Call `close` when done; runs go on without it. */
export function connect(options: ConnectOptions = {}): Promise<Togreen> {
  const { env = process.env, cwd = process.cwd(), onProgress = () => undefined } = options;
  return Promise.resolve(new Togreen({ env, cwd, onProgress }));
}
