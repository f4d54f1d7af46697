import type { Facts, Review } from '../../core/facts.js';
import { accountOf, runNamed } from '../reading/account.js';

/** Cursor's agents and automations post under the same logins. Only a marker shows that Bugbot speaks. */
export const account = accountOf('cursor', 'cursor-enterprise');

export const ownsRun = runNamed('Cursor Bugbot', account);

export const FOUND = /found (\d{1,9}) potential issue/;

export function isMarked({ body }: { body: string }): boolean {
  return body.includes('BUGBOT_');
}

/** Its reviews that a later one has not overwritten, each with the commit that its footer names. */
export function reviewsOf(facts: Facts): Review[] {
  return account
    .reviews(facts)
    .filter((review) => isMarked(review) || review.body.startsWith('✅ Bugbot reviewed'))
    .filter(({ body }) => !body.includes('<!-- BUGBOT_REVIEW_STALE -->'))
    .map((review) => ({
      ...review,
      commit: /for commit ([0-9a-f]{40})/.exec(review.body)?.[1] ?? review.commit,
    }));
}
