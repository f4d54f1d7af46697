import type { Facts, Review, Thread } from '../../core/pull/facts.js';
import type { HiddenRemark, Remark } from '../../core/pull/reviewers/review-bot.js';
import type { Severity } from '../../core/settings.js';
import { byCommit } from '../parsing/groups.js';
import {
  countIn,
  missedFindings,
  offGitHub,
  postedIn,
  remarkOf,
  unknownLayout,
  type BodyEntry,
} from '../parsing/remarks.js';
import { readSections, type Layout } from '../parsing/sections.js';
import { account, FOUND, isReviewComment, isVerdict } from './identity.js';

const ICON = /^(🔴|🟥|🟡|🟨|🚩|🔍|📝) (?=\*\*)/mu;
const SEVERITIES: Partial<Record<string, Severity>> = {
  '🔴': 'high',
  '🟥': 'high',
  '🟡': 'medium',
  '🟨': 'medium',
  '🚩': 'low',
  '🔍': 'low',
  '📝': 'nit',
};
const BUTTON =
  /<a href="https:\/\/app\.devin\.ai\/[^<>]{0,500}>(?:\s{0,20}<\/?(?:picture|source|img)\b[^<>]{0,500}>){1,6}\s{0,20}<\/a>/;
const NOISE = new RegExp(`${ICON.source}|${BUTTON.source}|^(?:---\\n)?\\*Was this helpful\\?.*`, 'gm');

const ON_SITE = /\b(\d{1,9}) (?:additional |more )?(?:finding|flag)s?\b/;
const SITE_LINK = /https:\/\/app\.devin\.ai\/review\/[\w./-]{1,300}/;
const LAYOUT: Layout = { prose: /^\W*(?:about|tips?)\b/i };

export function inline({ comments: [{ body }] }: Thread): Remark {
  return remarkOf(body, SEVERITIES[ICON.exec(body)?.[1] ?? ''] ?? null, NOISE);
}

/** Devin's site needs a login, so only a person can read the findings that Devin keeps there. */
function findingsOnSite({ body }: Review): BodyEntry[] {
  const declared = countIn(body, ON_SITE);
  if (declared === 0) return [];
  const text = `Devin shows ${declared} more of its findings only on its site.`;
  const link = SITE_LINK.exec(body)?.[0] ?? 'https://app.devin.ai/review';
  return [offGitHub(`${text}\n\n${link}`, `${text} Read them at ${link}.`, declared)];
}

export function hidden(facts: Facts): HiddenRemark[] {
  const threadsOn = byCommit(account.threads(facts).filter(({ comments }) => isReviewComment(comments[0])));
  // A review without Devin Review's signature may be the coding agent's, or be in a new form.
  const reviews = account.reviews(facts).filter(({ body }) => body.trim() !== '');
  const newest = reviews.findLast(isVerdict);
  return reviews.flatMap((review) => {
    const { body, commit } = review;
    const isOfHead = commit === facts.pull.head;
    if (!isVerdict(review)) return postedIn([unknownLayout(body)], review, isOfHead);
    const entries = [
      ...missedFindings(body, countIn(body, FOUND), threadsOn(commit).length),
      ...readSections(body, LAYOUT),
    ];
    // A push may get no review of its own, so what the newest review says about the site counts on later heads too.
    return [
      ...postedIn(entries, review, isOfHead),
      ...postedIn(findingsOnSite(review), review, review === newest),
    ];
  });
}
