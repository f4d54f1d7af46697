export { drivePullRequest } from './run/index.js';
export * from './queues/index.js';
export * from './watcher/index.js';
