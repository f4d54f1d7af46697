import type { Facts } from '../../core/pull/facts.js';
import { accountOf, runNamed } from '../parsing/account.js';
import { fullSha } from '../parsing/shas.js';

export const account = accountOf('greptile-apps', 'greptile-apps-staging');

export const ownsRun = runNamed('Greptile Review', account);

/** The whole body of a review that only counts its files and comments, with or without a line of links. */
export const TALLY =
  /^<sub>\d+ files? reviewed, (?:(\d{1,9})|no) comments?<\/sub>(?:\s+<sub>\[.*<\/sub>)?\s*$/;

export interface Summary {
  body: string;
  url: string;
  commit: string | null;
  /** This is null for a summary in the pull request's description, which the author can edit too. */
  editedAt: number | null;
}

const SUMMARY = /<!-- greptile_summary -->|<h\d>Greptile Summary<\/h\d>/;
const IN_DESCRIPTION = '<!-- greptile_comment -->';

/** The footer's link text is a commit subject, which can say anything. The link itself comes last. */
function lastReviewed(body: string, facts: Facts): string | null {
  const footer = body.split('\n').findLast((line) => line.includes('Last reviewed commit:')) ?? '';
  const sha = [...footer.matchAll(/\/commit\/([0-9a-f]{7,40})/g)].at(-1)?.[1];
  return sha === undefined ? null : fullSha(sha, facts);
}

export function summariesOf(facts: Facts): Summary[] {
  const { body: description, url } = facts.pull;
  const start = description.indexOf(IN_DESCRIPTION);
  return [
    ...(start === -1 ? [] : [{ body: description.slice(start), url, editedAt: null }]),
    ...account
      .comments(facts)
      .filter(({ body }) => SUMMARY.test(body))
      .map((comment) => ({ body: comment.body, url: comment.url, editedAt: comment.updatedAt })),
  ].map((summary) => ({ ...summary, commit: lastReviewed(summary.body, facts) }));
}
