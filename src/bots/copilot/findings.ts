import type { Facts, Thread, ThreadComment } from '../../core/pull/facts.js';
import type { HiddenRemark, Remark } from '../../core/pull/reviewers/review-bot.js';
import type { Severity } from '../../core/settings.js';
import { byCommit } from '../parsing/groups.js';
import { before, itemsOf, maskCode } from '../parsing/markdown.js';
import type { Section } from '../parsing/outline.js';
import {
  countIn,
  NO_PLACE,
  parsePlace,
  postedIn,
  remarkOf,
  missedFindings,
  unknownLayout,
  unparsed,
  type BodyEntry,
} from '../parsing/remarks.js';
import { readSections, type Layout } from '../parsing/sections.js';
import { account } from './identity.js';
import { leadEntries, tableEntries } from './overview.js';
import { decidingReview, refusalIn } from './progress.js';

const FLAT_ENTRY = /^\*\*(?<path>[^*\n]{1,500}):(?<from>\d{1,9})(?:-(?<to>\d{1,9}))?\*\* *$/gm;
const FLAT_LIST_END = /^- \*\*Files reviewed:/m;
const NESTED_PLACE = /^`(?<path>[^`\n]{1,500}?)(?::(?<from>\d{1,9})(?:-(?<to>\d{1,9}))?)?` *(?:\n|$)/;
const ICON = /alt="(High|Medium|Low) severity"/;
const NITPICK = /^\[nitpick\]/;
const KNOWN_OPENING =
  /<!-- ccr-overview|^#+ (?:pull request overview|copilot review overview|🟢|🟡|🔵)|^Copilot reviewed \d/im;
const THREADS_DECLARED = /(?:and generated|\*\*Comments generated:\*\*) (\d+)/;
const LISTS_OPEN_THREADS = /\bOpen \([1-9]|\b[1-9]\d{0,3} open (?:finding|issue)/;

function severityIn(markup: string): Severity | null {
  return (ICON.exec(markup)?.[1]?.toLowerCase() as Severity | undefined) ?? null;
}

function remark(text: string, severity: Severity | null): Remark {
  return remarkOf(text, severity ?? (NITPICK.test(text) ? 'nit' : null));
}

/** Parses the layouts that give each finding a bold place, a bullet, and perhaps an excerpt of the existing code. */
function flatEntries({ ownText }: Section): BodyEntry[] {
  return itemsOf(before(ownText, FLAT_LIST_END), FLAT_ENTRY)
    .map(({ groups, text }) => ({ groups, text: text.trim().replace(/^[*-] /, '') }))
    .filter(({ text }) => text !== '')
    .map(({ groups, text }) => ({ ...parsePlace(groups), ...remark(text, null) }));
}

/** Parses the layouts that give each finding a collapsed block. */
function nestedEntry({ summary, label, text }: Section): BodyEntry {
  const content = text.trim();
  const place = NESTED_PLACE.exec(content);
  return {
    ...(place?.groups ? parsePlace(place.groups) : NO_PLACE),
    ...remark(`${label}\n\n${content.slice(place?.[0].length)}`, severityIn(summary)),
  };
}

const LAYOUT: Layout = {
  prose:
    /^\W*(?:review details|what changed|show a summary|(?:pull request )?overview|file summaries|files? (?:not )?reviewed|reviewed changes|tips?\b|(?:\d+ )?resolved since)/i,
  strayEntry: /^\*\*[^*\n]{1,500}:\d+(?:-\d+)?\*\* *$|^In code that hasn['’]t changed/m,
  lists: [
    {
      label: /suppressed|low confidence|previously missed/i,
      owns: () => true,
      read: (section) => [...flatEntries(section), ...section.children.map(nestedEntry)],
    },
    {
      label: /^(?:open \(\d+\)|\d+ open (?:finding|issue)s?)$/i,
      read: ({ ownText }) => (ownText.match(/#discussion_r\d/g) ?? []).map(() => null),
    },
  ],
};

/** `threads` is the number of Copilot's threads on the review's commit. */
function entriesOf(body: string, threads: number, isAnyThreadOpen: boolean): BodyEntry[] {
  if (body.trim() === '' || refusalIn(body)) return [];
  const entries = [...readSections(body, LAYOUT), ...tableEntries(body)];
  const prose = maskCode(body);
  const declared = Math.max(countIn(prose, THREADS_DECLARED), prose.match(/\d\) · New/g)?.length ?? 0);
  if (entries.length + threads + declared > 0)
    return [...entries, ...missedFindings(body, declared, threads)];
  if (!KNOWN_OPENING.test(prose)) return [unknownLayout(body)];
  // A thread that an earlier round resolved explains the verdict only if this review still lists it.
  if (isAnyThreadOpen || LISTS_OPEN_THREADS.test(prose)) return [];
  if (/^### 🟡/m.test(prose))
    return [unparsed(body, 'The review recommends changes, but togreen found none in it.')];
  return leadEntries(body);
}

export function hidden(facts: Facts): HiddenRemark[] {
  const deciding = decidingReview(facts);
  const threads = account.threads(facts);
  const threadsOn = byCommit(threads);
  const isAnyThreadOpen = threads.some(({ isResolved }) => !isResolved);
  return account
    .reviews(facts)
    .filter(({ state }) => state !== 'PENDING')
    .flatMap((review) => {
      const entries = entriesOf(review.body, threadsOn(review.commit).length, isAnyThreadOpen);
      return postedIn(entries, review, review === deciding);
    });
}

/** An inline comment has no severity of its own. The review's body links to it and shows the severity as an icon. */
function severityFromOverview({ id, reviewId }: ThreadComment, facts: Facts): Severity | null {
  const overview = facts.reviews.find((review) => review.id === reviewId)?.body ?? '';
  const link = overview.indexOf(`#discussion_r${id})`);
  return link === -1 ? null : severityIn(overview.slice(overview.lastIndexOf('\n', link) + 1, link));
}

export function inline({ comments: [first] }: Thread, facts: Facts): Remark {
  return remark(first.body, severityFromOverview(first, facts));
}
