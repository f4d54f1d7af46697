import type { Actor, CheckRun, Comment, Facts, Review, Thread } from '../../core/facts.js';

/** A bot's account, and what it posted on a pull request. */
export interface Account {
  isAuthor: (actor: Actor) => boolean;
  /** For reactions, which carry no account type. */
  hasLogin(login: string): boolean;
  reviews(facts: Facts): Review[];
  comments(facts: Facts): Comment[];
  threads(facts: Facts): Thread[];
  /** How many threads it opened on a commit. */
  threadCount(facts: Facts, commit: string | null): number;
}

/** Recognises a check run by its name and its app, whose slug is the account's login. */
export function runNamed(name: string, account: Account): (run: CheckRun) => boolean {
  return (run) => run.name === name && account.hasLogin(run.app ?? '');
}

export function accountOf(...logins: string[]): Account {
  const hasLogin = (login: string): boolean => logins.includes(login.toLowerCase());
  const isAuthor = (actor: Actor): boolean => actor.isBot && hasLogin(actor.login);
  const threads = (facts: Facts): Thread[] =>
    facts.threads.filter(({ comments }) => isAuthor(comments[0].author));
  return {
    isAuthor,
    hasLogin,
    threads,
    reviews: (facts) => facts.reviews.filter(({ author }) => isAuthor(author)),
    comments: (facts) => facts.comments.filter(({ author }) => isAuthor(author)),
    threadCount: (facts, commit) =>
      threads(facts).filter(({ comments: [first] }) => first.commit === commit).length,
  };
}
