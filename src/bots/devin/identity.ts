import type { CommitStatus, Facts, Post, Review } from '../../core/pull/facts.js';
import { accountOf } from '../parsing/account.js';

/** Devin's coding agent posts under the same login, so a post is the reviewer's only if its text says so. */
export const account = accountOf('devin-ai-integration');

export const REQUEST = '/devin review';

export const FOUND = /^\W{0,9}Devin Review\W{1,4}found (\d{1,9}) (?:new )?potential issue/m;
const CLEAN = /^\W{0,9}Devin Review\W{1,4}No Issues Found/im;
const SIGNATURE = /^\W{0,9}Devin Review\b|<!-- devin-review-badge-begin -->/m;

export function ownsStatus({ context, creator }: CommitStatus): boolean {
  return context === 'Devin Review' && (creator === null || account.isAuthor(creator));
}

export function isVerdict({ body }: Review): boolean {
  return FOUND.test(body) || CLEAN.test(body);
}

export function isReviewComment({ body }: Post): boolean {
  return body.includes('<!-- devin-review-comment');
}

export function reviewsOf(facts: Facts): Review[] {
  return account.reviews(facts).filter(({ body }) => SIGNATURE.test(body));
}
