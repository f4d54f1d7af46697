import type { Facts, Thread } from '../../core/facts.js';
import type { HiddenRemark, Remark } from '../../core/review-bot.js';
import { byCommit } from '../reading/groups.js';
import { before, itemsOf, maskCode, withUnixLines } from '../reading/markdown.js';
import { obstacleIn } from '../reading/notices.js';
import { priorityIn } from '../reading/priority.js';
import {
  countIn,
  placeOf,
  postedByRun,
  postedIn,
  remarkOf,
  shortfall,
  unknownLayout,
  unread,
  type Entry,
} from '../reading/remarks.js';
import { readSections, type Layout } from '../reading/sections.js';
import { newestRun } from '../reading/signs.js';
import { account, ownsRun, summariesOf, type Summary } from './identity.js';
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

function remark(text: string): Remark {
  return remarkOf(text, priorityIn(text, PRIORITY), LINK);
}

const LAYOUT: Layout = {
  // A summary is mostly free prose, so only a label that speaks of findings is suspect.
  prose: /^(?!.*\b(?:comment|issue|finding)s?\b)/i,
  strayEntry: /^\d+\. `[^`\n]{1,500}`, lines? \d/m,
  lists: [
    {
      label: /outside (?:the )?diff/i,
      read: ({ text }) =>
        itemsOf(text, NUMBERED_ENTRY)
          .map(({ groups, text: content }) => ({
            ...placeOf(groups),
            ...remark(before(content, LIST_END).replace(/^ {1,3}/gm, '')),
          }))
          .filter(({ body }) => body !== ''),
    },
  ],
};

/** The numbered list of findings links to threads, or else repeats findings from outside the diff. */
function summaryEntries({ body }: Summary, outside: number): Entry[] {
  const entries = readSections(body, LAYOUT);
  const prose = maskCode(body);
  const declared = Math.max(
    prose.match(UNLINKED_FINDING)?.length ?? 0,
    prose.includes(OUTSIDE_SECTION) ? outside + 1 : 0,
  );
  return [...entries, ...shortfall(body, declared, outside + entries.length)];
}

function bulletEntry(text: string): Entry & { commit: string | null } {
  const [title = ''] = text.split('\n', 1);
  const place = BULLET_PLACE.exec(title);
  const rest = text.slice(title.length).replace(/^ {1,2}/gm, '');
  return {
    ...placeOf(place?.groups ?? {}),
    ...remark(title.replace(place?.[0] ?? '', '') + rest),
    commit: /\/blob\/([0-9a-f]{40})\//.exec(title)?.[1] ?? null,
  };
}

function outsideEntries(body: string): Entry[] {
  const entries = itemsOf(withUnixLines(body), /^- /gm).map(({ text }) => bulletEntry(text));
  if (entries.length > 0 || body.includes(NONE_REMAIN)) return entries;
  return [unread(body, 'This comment is for findings outside the diff, but togreen found none in it.')];
}

/** Its reviews have no body, so any text in one is unknown. */
function reviewEntries(body: string): Entry[] {
  const entries = readSections(body, LAYOUT);
  return entries.length > 0 || body.trim() === '' ? entries : [unknownLayout(body)];
}

function uncountedByRun(facts: Facts, threadless: number): HiddenRemark[] {
  const run = newestRun(facts, ownsRun);
  if (run === undefined) return [];
  const threads = byCommit(account.threads(facts))(facts.pull.head);
  const declared = countIn(run.output.summary, /\b(\d{1,9}) comments? added/);
  return postedByRun(shortfall(run.output.summary, declared, threads.length + threadless), run, facts);
}

export function hidden(facts: Facts): HiddenRemark[] {
  const { head } = facts.pull;
  // It drops a bullet itself once the file changes, so those that are left stand.
  const outside = account
    .comments(facts)
    .filter(({ body }) => body.includes(OUTSIDE_COMMENT))
    .flatMap(({ body, url }) => postedIn(outsideEntries(body), { commit: null, url }, true));
  const remarks = [
    ...outside,
    ...summariesOf(facts).flatMap((summary) =>
      postedIn(summaryEntries(summary, outside.length), summary, (summary.commit ?? head) === head),
    ),
    ...account
      .reviews(facts)
      .filter(({ state, body }) => state !== 'PENDING' && !obstacleIn(body, NOTICES))
      .flatMap((review) => postedIn(reviewEntries(review.body), review, review.commit === head)),
  ];
  return [...remarks, ...uncountedByRun(facts, remarks.filter(({ standing }) => standing).length)];
}

export function inline({ comments: [first] }: Thread): Remark {
  return remark(first.body);
}
