import { type Facts, isSameAccount } from '../core/pull/facts.js';
import type { ReviewBot } from '../core/pull/reviewers/review-bot.js';
import { type AllBots, bareLogin } from '../core/pull/reviewers/reviewer.js';
import type { Settings } from '../core/settings.js';
import { unique } from '../core/words.js';
import { declaredBot } from './declared/index.js';
import { BOTS } from './index.js';
import { otherBot } from './other/index.js';

/** Returns an adapter for every bot that may matter on this pull request, so that no bot's thread goes unread. */
export function allBots(facts: Facts, { reviewers }: Pick<Settings, 'reviewers'>): AllBots {
  const entries = reviewers === 'auto' ? [] : reviewers;
  const ids = entries.map((entry) => (typeof entry === 'string' ? entry : bareLogin(entry.login)));
  const declared = entries.flatMap((entry, index): ReviewBot[] => {
    if (typeof entry === 'string') return [];
    const login = bareLogin(entry.login);
    // Every workflow posts as github-actions, so two reviewers can share a login.
    const isShared = ids.filter((id) => id === login).length > 1;
    const builtIn = BOTS.find((bot) => bot.isAuthor({ login, isBot: true }));
    return [declaredBot(entry, isShared ? `${login}/${entry.check ?? index}` : login, builtIn)];
  });

  // togreen opens no threads. One by its own account comes from a workflow that also posts as github-actions.
  const authors = [
    ...facts.threads.map(({ comments: [first] }) => first),
    ...[...facts.reviews, ...facts.comments].filter(({ author }) => !isSameAccount(author, facts.viewer)),
  ]
    .map(({ author }) => author)
    .filter(({ isBot }) => isBot);
  const unknown = unique(authors.map(({ login }) => login))
    .filter((login) => ![...declared, ...BOTS].some((bot) => bot.isAuthor({ login, isBot: true })))
    .map(otherBot);
  return { known: BOTS, declared, unknown };
}
