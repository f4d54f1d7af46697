import type { GroupStatus } from '../../core/queues/status.js';
import { coordinate } from './coordinate.js';
import type { GroupInput } from './messages.js';

/** A repository's labelled pull requests, oldest first. */
export function drainQueue(input: GroupInput): Promise<GroupStatus> {
  return coordinate(input);
}

/** Pull requests that build on each other, from the bottom. */
export function landStack(input: GroupInput): Promise<GroupStatus> {
  return coordinate(input);
}
