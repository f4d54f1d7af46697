export { findTemporalBinary, lookUpTemporalBinary } from './binary.js';
export { type ConnectOptions, connectTemporal, type Temporal } from './connect.js';
export { describeService, type ServiceDescription } from './describe.js';
export { stopService, workerEnv } from './embedded.js';
export type { OnProgress } from './progress.js';
