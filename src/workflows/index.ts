export { drivePullRequest } from './drive.js';
export * from './queues/index.js';
export * from './watcher/index.js';
