import type { Actor, CheckRun, Comment, Facts, Review, Thread } from '../../core/pull/facts.js';

/** A bot's account, and what it posted on a pull request. */
export interface Account {
  isAuthor: (actor: Actor) => boolean;
  /** Reactions do not show the account's type, so they are matched by login alone. */
  hasLogin(login: string): boolean;
  reviews(facts: Facts): Review[];
  comments(facts: Facts): Comment[];
  /** Returns the bot's most recently edited comment that contains this marker. */
  summary(facts: Facts, marker: string): Comment | undefined;
  threads(facts: Facts): Thread[];
}

/** Recognises a check run by its name and its app, whose slug is the account's login. */
export function runNamed(name: string, account: Account): (run: CheckRun) => boolean {
  return (run) => run.name === name && account.hasLogin(run.app ?? '');
}

export function accountOf(...logins: string[]): Account {
  const hasLogin = (login: string): boolean => logins.includes(login.toLowerCase());
  const isAuthor = (actor: Actor): boolean => actor.isBot && hasLogin(actor.login);
  const comments = (facts: Facts): Comment[] => facts.comments.filter(({ author }) => isAuthor(author));
  return {
    isAuthor,
    hasLogin,
    comments,
    reviews: (facts) => facts.reviews.filter(({ author }) => isAuthor(author)),
    summary: (facts, marker) =>
      comments(facts)
        .filter(({ body }) => body.includes(marker))
        .sort((a, b) => a.updatedAt - b.updatedAt)
        .at(-1),
    threads: (facts) => facts.threads.filter(({ comments: [first] }) => isAuthor(first.author)),
  };
}
