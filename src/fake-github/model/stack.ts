import type { Pull } from './pull.js';

/** A native stack: its members follow the rules of its base, and merge from the bottom up. */
export class Stack {
  readonly id: number;
  readonly number: number;
  readonly base: string;
  readonly createdAt: number;

  constructor(readonly pulls: [Pull, ...Pull[]]) {
    const [{ repo, base }] = pulls;
    this.id = repo.world.nextId();
    this.number = Math.max(0, ...repo.pulls.map(({ stack }) => stack?.number ?? 0)) + 1;
    this.base = base;
    this.createdAt = repo.world.now();
    for (const pull of pulls) pull.stack = this;
  }

  get open(): Pull[] {
    return this.pulls.filter(({ isOpen }) => isOpen);
  }

  openBelow(pull: Pull): Pull[] {
    return this.open.slice(0, Math.max(0, this.open.indexOf(pull)));
  }
}
