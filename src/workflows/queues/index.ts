import type { GroupStatus } from '../../core/queues/status.js';
import { coordinate } from './coordinate.js';
import type { GroupInput } from './messages.js';

/** The workflow of `togreen drain`. It drives a repository's labelled pull requests, oldest first. */
export function drainQueue(input: GroupInput): Promise<GroupStatus> {
  return coordinate(input);
}

/** The workflow of `togreen stack`. It drives pull requests that build on each other, from the bottom up. */
export function landStack(input: GroupInput): Promise<GroupStatus> {
  return coordinate(input);
}
