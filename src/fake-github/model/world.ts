import { EventEmitter } from 'node:events';
import { Accounts, COPILOT, type Account } from './accounts.js';
import { Background } from './background.js';
import type { CheckRun, WorkflowRun } from './checks.js';
import type { Comment, Issue, Post } from './issue.js';
import type { Pull } from './pull.js';
import type { Repo } from './repo.js';
import type { Review } from './reviews.js';
import type { Thread, ThreadComment } from './thread.js';

export interface Events {
  /** A pull request was opened, or shows a new head. */
  head: [{ pull: Pull; opened: boolean }];
  ready: [{ pull: Pull }];
  reviewRequested: [{ pull: Pull; reviewer: Account }];
  review: [{ pull: Pull; review: Review }];
  reply: [{ pull: Pull; thread: Thread; comment: ThreadComment }];
  comment: [{ issue: Issue; comment: Comment }];
  /** A check run completed or a status was set. */
  check: [{ repo: Repo; sha: string }];
  rerun: [{ run: WorkflowRun; jobs: CheckRun[] }];
}

/** Ways in which GitHub differs from day to day or from host to host. Each can be changed at any time. */
export class Quirks {
  /** How many reads say `UNKNOWN` for mergeability after the head or the base has moved. */
  unknownReads = 0;
  /** How many of the next attempts to resolve a thread succeed without resolving it. */
  ignoredResolves = 0;
  /** GitHub Enterprise Server 3.19 has no `merge-async`. */
  hasMergeAsync = true;
  /** Nor does it have native stacks, so a query that names one fails. */
  hasStacks = true;
  /** How long `merge-async` and `update-branch` take. */
  backgroundMs = 3000;
  graphqlLimitType: 'RATE_LIMITED' | 'RATE_LIMIT' = 'RATE_LIMITED';
  /** The secondary limit on creating content. It is 80 on github.com and off on Enterprise Server. */
  writesPerMinute = Infinity;
}

/** The whole state of the stand-in. */
export class World {
  readonly accounts = new Accounts();
  readonly background = new Background();
  readonly events = new EventEmitter<Events>().setMaxListeners(0);
  readonly quirks = new Quirks();
  readonly repos: Repo[] = [];
  /** What GraphQL can look up, by id. It keeps what was deleted. */
  readonly nodes = new Map<number, Post | Thread>();
  /** The default user, who acts wherever a script names nobody. */
  readonly defaultLogin = 'marta';
  clockOffsetMs = 0;
  private lastId = 2 ** 32;

  constructor(
    readonly directory: string,
    readonly url: string,
  ) {
    this.accounts.get(COPILOT);
  }

  now(): number {
    return Date.now() + this.clockOffsetMs;
  }

  nextId(): number {
    return ++this.lastId;
  }

  account(login = this.defaultLogin): Account {
    return this.accounts.get(login);
  }

  findRepo(fullName: string): Repo | undefined {
    return this.repos.find((repo) => repo.fullName.toLowerCase() === fullName.toLowerCase());
  }

  /** A repository that the account may not see does not exist for it. */
  visibleRepo(fullName: string, account: Account): Repo | undefined {
    const repo = this.findRepo(fullName);
    return repo?.roleOf(account) ? repo : undefined;
  }
}
