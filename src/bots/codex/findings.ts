import type { Facts, Thread } from '../../core/pull/facts.js';
import type { HiddenRemark, Remark } from '../../core/pull/reviewers/review-bot.js';
import { byCommit } from '../parsing/groups.js';
import { before, itemsOf, maskCode, withUnixLines } from '../parsing/markdown.js';
import { decodedPath } from '../parsing/paths.js';
import { priorityIn } from '../parsing/priority.js';
import {
  parsePlace,
  postedIn,
  remarkOf,
  missedFindings,
  unknownLayout,
  unparsed,
  type BodyEntry,
} from '../parsing/remarks.js';
import { readSections } from '../parsing/sections.js';
import { account, commitNamedIn, isReport } from './identity.js';

const PRIORITY = /!\[P(\d) Badge\]/;
const NOISE =
  /(?:<sub>){0,2}!\[P\d Badge\]\([^()\s]{0,200}\)(?:<\/sub>){0,2} *|^Useful\? React with .*|^\*\*Reviewed commit:.*/gm;
const ENTRY =
  /^(?:https:\/\/\S{1,200}?\/blob\/[0-9a-f]{7,40}\/(?<path>[^\s#?]{1,500})(?:\?plain=1)?(?:#L(?<from>\d{1,9})(?:-L(?<to>\d{1,9}))?)?\s{1,4})?\*\*(?=(?:<sub>){0,2}!\[P\d Badge\])/gm;
const FOOTER = /(?:<details>\s{0,4}<summary>)?ℹ️ About Codex in GitHub/;

function remark(text: string): Remark {
  return remarkOf(text, priorityIn(text, PRIORITY), NOISE);
}

function entriesOf(body: string, threads: number): BodyEntry[] {
  const text = before(withUnixLines(body), FOOTER);
  const entries = itemsOf(text, ENTRY).map(({ groups, text: content }) => ({
    ...parsePlace({ ...groups, path: groups.path && decodedPath(groups.path) }),
    ...remark(`**${content}`),
  }));
  const badges = maskCode(body).match(/P\d Badge/g)?.length ?? 0;
  const problems = [
    ...missedFindings(body, badges, entries.length),
    ...readSections(body, { prose: /About Codex/ }),
  ];
  if (entries.length + problems.length > 0) return [...entries, ...problems];
  if (!isReport(body)) return [unknownLayout(body)];
  if (threads > 0) return [];
  return [
    unparsed(body, 'Codex posts a review only when it has findings, but togreen found none in this one.'),
  ];
}

/** Each Codex review covers the whole pull request, so only the findings on the head still count. */
export function hidden(facts: Facts): HiddenRemark[] {
  const { head, pushedAt } = facts.pull;
  const threadsOn = byCommit(account.threads(facts));
  const posts = [
    ...account.reviews(facts).filter(({ state, body }) => state !== 'PENDING' && body.trim() !== ''),
    ...account.comments(facts).filter(({ body }) => isReport(body) || PRIORITY.test(maskCode(body))),
  ];
  return posts.flatMap((post) => {
    const { body, url } = post;
    const postedOn = 'commit' in post ? post.commit : null;
    const commit = commitNamedIn(body, facts) ?? postedOn;
    const entries = entriesOf(body, threadsOn(postedOn ?? commit).length);
    // A comment that names no commit may be about the head if it came after the push.
    const mayBeOfHead = commit === null && 'createdAt' in post && post.createdAt >= pushedAt;
    return postedIn(entries, { commit, url }, commit === head || mayBeOfHead);
  });
}

export function inline({ comments: [first] }: Thread): Remark {
  return remark(first.body);
}
