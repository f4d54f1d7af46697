import type { Facts, Thread } from '../../core/pull/facts.js';
import type { HiddenRemark, Remark } from '../../core/pull/reviewers/review-bot.js';
import { byCommit } from '../parsing/groups.js';
import { before, itemsOf, maskCode, strip, withUnixLines } from '../parsing/markdown.js';
import { obstacleIn } from '../parsing/notices.js';
import { priorityIn } from '../parsing/priority.js';
import {
  countIn,
  parsePlace,
  postedByRun,
  postedIn,
  remarkOf,
  missedFindings,
  unknownLayout,
  unparsed,
  type BodyEntry,
} from '../parsing/remarks.js';
import { readSections, type Layout, type List } from '../parsing/sections.js';
import { newestRun } from '../parsing/signs.js';
import { account, ownsRun, summariesOf, TALLY, type Summary } from './identity.js';
import { NOTICES } from './progress.js';

const OUTSIDE_COMMENT = '<!-- greptile_outside_diff -->';
const OUTSIDE_SECTION = '<!-- greptile_failed_comments -->';
const NONE_REMAIN = 'No findings outside the diff remain.';

const PRIORITY = /alt="P(\d)"/;
const LINK = / ?<a [^<>]*>▶<\/a>/g;
const NUMBERED_ENTRY = /^\d+\. `(?<path>[^`\n]{1,500})`, lines? (?<from>\d{1,9})(?:-(?<to>\d{1,9}))?.*/gm;
const BULLET_PLACE = / `(?<path>[^`\n]{1,500}?)(?::(?<from>\d{1,9})(?:-(?<to>\d{1,9}))?)?`(?= <a | \[| *$)/;
const LIST_END = /^(?:<|#|---)/m;
const UNLINKED_FINDING = /^\d+\. (?!.*#discussion_r).{0,200}alt="P\d"/gm;
const FILE_ENTRY = /^\*\*`(?<path>[^`\n]{1,500}?)(?::(?<from>\d{1,9})(?:-(?<to>\d{1,9}))?)?`\*\* *$/gm;
const ADDITIONAL_ENTRY = new RegExp(`(?<=(?:^---|(?<![^]))\\n{0,4})${FILE_ENTRY.source}`, 'gm');
const HAS_LIST = /Additional Comments \(\d|<summary>[^<>]{0,80}\b(?:comment|issue|finding)s\b/i;
const STYLE_NOTE = /^<sub>Note: If this suggestion .*/gm;

function remark(text: string): Remark {
  return remarkOf(text, priorityIn(text, PRIORITY), LINK, (visible) => strip(visible, STYLE_NOTE));
}

const ADDITIONAL: List = {
  label: /^additional comments/i,
  owns: () => true,
  read: ({ text }) =>
    itemsOf(text.trim(), ADDITIONAL_ENTRY).map(({ groups, text: content }) => ({
      ...parsePlace(groups),
      ...remark(content),
    })),
};

const LAYOUT: Layout = {
  // A summary is mostly free prose, so only a label that speaks of findings is suspect.
  prose: /^(?!.*\b(?:comment|issue|finding)s?\b)/i,
  strayEntry: /^\d+\. `[^`\n]{1,500}`, lines? \d/m,
  lists: [
    ADDITIONAL,
    {
      label: /outside (?:the )?diff/i,
      read: ({ text }) =>
        itemsOf(text, NUMBERED_ENTRY)
          .map(({ groups, text: content }) => ({
            ...parsePlace(groups),
            ...remark(before(content, LIST_END).replace(/^ {1,3}/gm, '')),
          }))
          .filter(({ body }) => body !== ''),
    },
  ],
};

/** The numbered list of findings links to threads, or else repeats findings from outside the diff. */
function summaryEntries({ body }: Summary, outside: number): BodyEntry[] {
  const entries = readSections(body, LAYOUT);
  const prose = maskCode(body);
  const declared = Math.max(
    prose.match(UNLINKED_FINDING)?.length ?? 0,
    prose.includes(OUTSIDE_SECTION) ? outside + 1 : 0,
  );
  return [...entries, ...missedFindings(body, declared, outside + entries.length)];
}

function bulletEntry(text: string): BodyEntry & { commit: string | null } {
  const [title = ''] = text.split('\n', 1);
  const place = BULLET_PLACE.exec(title);
  const rest = text.slice(title.length).replace(/^ {1,2}/gm, '');
  return {
    ...parsePlace(place?.groups ?? {}),
    ...remark(title.replace(place?.[0] ?? '', '') + rest),
    commit: /\/blob\/([0-9a-f]{40})\//.exec(title)?.[1] ?? null,
  };
}

function outsideEntries(body: string): BodyEntry[] {
  const entries = itemsOf(withUnixLines(body), /^- /gm).map(({ text }) => bulletEntry(text));
  if (entries.length > 0 || body.includes(NONE_REMAIN)) return entries;
  return [unparsed(body, 'This comment is for findings outside the diff, but togreen found none in it.')];
}

/** Findings that could not get a thread may come in a comment of their own, which has no marker. */
function unmarkedEntries(body: string): BodyEntry[] {
  return HAS_LIST.test(maskCode(body)) ? readSections(body, { ...LAYOUT, strayEntry: FILE_ENTRY }) : [];
}

/** Greptile's reviews have no body or only a count, so any other text in one is reported. */
function reviewEntries(body: string, found: number): BodyEntry[] {
  if (TALLY.test(body)) return missedFindings(body, countIn(body, TALLY), found);
  const entries = readSections(body, LAYOUT);
  return entries.length > 0 || body.trim() === '' ? entries : [unknownLayout(body)];
}

function uncountedByRun(facts: Facts, threadless: number): HiddenRemark[] {
  const run = newestRun(facts, ownsRun);
  if (run === undefined) return [];
  const threads = byCommit(account.threads(facts))(facts.pull.head);
  const declared = countIn(run.output.summary, /\b(\d{1,9}) comments? added/);
  return postedByRun(missedFindings(run.output.summary, declared, threads.length + threadless), run, facts);
}

export function hidden(facts: Facts): HiddenRemark[] {
  const { head } = facts.pull;
  // Greptile removes a bullet once its file changes, so the remaining bullets still count.
  const outside = account
    .comments(facts)
    .filter(({ body }) => body.includes(OUTSIDE_COMMENT))
    .flatMap(({ body, url }) => postedIn(outsideEntries(body), { commit: null, url }, true));
  const summaries = summariesOf(facts);
  const summaryBodies = new Set(summaries.map(({ body }) => body));
  const unmarked = account
    .comments(facts)
    .filter(({ body }) => !body.includes(OUTSIDE_COMMENT) && !summaryBodies.has(body))
    .flatMap(({ body, url }) => postedIn(unmarkedEntries(body), { commit: null, url }, true));
  const threadsOn = byCommit(account.threads(facts));
  const foundOn = (commit: string | null): number =>
    threadsOn(commit).length + outside.length + unmarked.length;
  const remarks = [
    ...outside,
    ...unmarked,
    ...summaries.flatMap((summary) =>
      postedIn(summaryEntries(summary, outside.length), summary, (summary.commit ?? head) === head),
    ),
    ...account
      .reviews(facts)
      .filter(({ state, body }) => state !== 'PENDING' && !obstacleIn(body, NOTICES))
      .flatMap((review) =>
        postedIn(reviewEntries(review.body, foundOn(review.commit)), review, review.commit === head),
      ),
  ];
  return [...remarks, ...uncountedByRun(facts, remarks.filter(({ standing }) => standing).length)];
}

export function inline({ comments: [first] }: Thread): Remark {
  return remark(first.body);
}
