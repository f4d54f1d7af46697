import type { ReviewBot } from '../../core/pull/reviewers/review-bot.js';
import { bareLogin } from '../../core/pull/reviewers/reviewer.js';
import type { DeclaredReviewer } from '../../core/settings.js';
import { otherBot } from '../other/index.js';
import { accountOf } from '../parsing/account.js';
import { findingsInText } from './findings.js';
import { isNamed, isNamedRun, progressOf } from './progress.js';

/**
 * Makes an adapter from an entry in `reviewers`.
 * @param id the bot's login, followed by its check or its place in the list if another reviewer has that login
 * @param builtIn togreen's own adapter for the same account, if there is one, which knows its markup
 */
export function declaredBot(
  { login, check, ask }: DeclaredReviewer,
  id: string,
  builtIn?: ReviewBot,
): ReviewBot {
  const plain = otherBot(bareLogin(login));
  const account = accountOf(bareLogin(login));
  return {
    ...plain,
    id,
    name: check ?? plain.name,
    ignoresApps: builtIn?.ignoresApps,
    ownsRun: (run, facts) => isNamedRun(run, check, facts),
    ownsStatus: ({ context }) => isNamed(context, check),
    progress: (facts) => progressOf(account, check, facts),
    inline: (thread, facts) => (builtIn ?? plain).inline(thread, facts),
    hidden(facts) {
      const requested = plain.hidden(facts);
      return [
        ...requested,
        ...findingsInText(account, check, facts).filter(({ url }) => url !== requested[0]?.url),
      ];
    },
    request: () => (ask === undefined ? { via: 'none' } : { via: 'comment', body: ask }),
    reviewsUnasked: () => ask === undefined,
  };
}
