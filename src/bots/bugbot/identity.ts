import type { Facts, Review } from '../../core/facts.js';
import { accountOf, runNamed } from '../reading/account.js';
import { obstacleIn, type Notices } from '../reading/notices.js';

/** Cursor's agents and automations post under the same logins. Only a marker shows that Bugbot speaks. */
export const account = accountOf('cursor', 'cursor-enterprise');

export const ownsRun = runNamed('Cursor Bugbot', account);

export const FOUND = /found (\d{1,9}) potential issue/;
export const CLEAN =
  /no (?:new )?issues found|found no (?:new )?issues|skipped this commit because no file changed/;

export const NOTICES: Notices = [
  [/Bugbot couldn['’]t run - usage limit reached/, 'quota'],
  [/<!-- BUGBOT_TOO_LARGE_TO_REVIEW -->/, 'size'],
  [/^Error$|Bugbot failed to run|Bugbot couldn['’]t run/m, 'error'],
];

export function isVerdict({ body }: Review): boolean {
  return FOUND.test(body) || CLEAN.test(body);
}

export function isMarked({ body }: { body: string }): boolean {
  return body.includes('BUGBOT_');
}

/** Its reviews that are neither notices nor overwritten by a later one, each with the commit that its footer names. */
export function reviewsOf(facts: Facts): Review[] {
  return account
    .reviews(facts)
    .filter((review) => isMarked(review) || review.body.startsWith('✅ Bugbot reviewed'))
    .filter(({ body }) => !body.includes('<!-- BUGBOT_REVIEW_STALE -->') && !obstacleIn(body, NOTICES))
    .map((review) => ({
      ...review,
      commit: /for commit ([0-9a-f]{40})/.exec(review.body)?.[1] ?? review.commit,
    }));
}
