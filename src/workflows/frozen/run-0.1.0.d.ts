import type { RunStatus } from '../../core/run/status.js';

/** Returns the workflow function of release 0.1.0. */
export function loadFrozenRun(): (input: unknown) => Promise<RunStatus>;
