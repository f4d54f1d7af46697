import type { Facts, Review } from '../../core/pull/facts.js';
import { accountOf, runNamed } from '../parsing/account.js';
import { obstacleIn, type Notices } from '../parsing/notices.js';

/** Cursor's agents and automations post under the same logins, so only its markers and its name identify Bugbot's posts. */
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
  return /BUGBOT_|<!-- (?:DESCRIPTION|LOCATIONS) START/.test(body);
}

/** Returns Bugbot's reviews, without notices and those marked stale. Each gets the commit that its footer names. */
export function reviewsOf(facts: Facts): Review[] {
  return account
    .reviews(facts)
    .filter((review) => isMarked(review) || /^\s*(?:✅ |Cursor )Bugbot (?:has )?reviewed/.test(review.body))
    .filter(({ body }) => !body.includes('<!-- BUGBOT_REVIEW_STALE -->') && !obstacleIn(body, NOTICES))
    .map((review) => ({
      ...review,
      commit: /for commit ([0-9a-f]{40})/.exec(review.body)?.[1] ?? review.commit,
    }));
}
