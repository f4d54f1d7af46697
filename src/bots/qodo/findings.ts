import type { Facts, Thread } from '../../core/pull/facts.js';
import type { HiddenRemark, Remark } from '../../core/pull/reviewers/review-bot.js';
import type { Severity } from '../../core/settings.js';
import { withoutHtml } from '../parsing/html.js';
import { maskFences, unquote, withUnixLines } from '../parsing/markdown.js';
import { outlineOf, type Section } from '../parsing/outline.js';
import {
  countIn,
  missedFindings,
  NO_PLACE,
  offGitHub,
  parsePlace,
  postedIn,
  remarkOf,
  unknownLayout,
  unparsed,
  type BodyEntry,
} from '../parsing/remarks.js';
import { account, commitNamedIn, currentPart, summaryOf, unknownSummaryOf } from './identity.js';
import { tableFindings } from './merge.js';

const BADGE = /\balt="(Action required|(?:Remediation|Review) recommended|Informational|Optional)"/g;
const NOISE = /<\/?(?:pre|b|i)>|<hr\/>|^\[Dismiss ↗\].*|^\*\*Suggestion:\*\* /gm;
/** Only a badge comes before a thread's title. A numbered line further down is part of the text. */
const THREAD_TITLE = /(?<=^(?:<img [^<>]{0,500}>)?\s{0,9})\d{1,4}\\?\. .*/;
/** A title ends with labels, which are code that starts with a symbol, such as `<code>🐞 Bug</code>`. */
const LABEL = /<code>[^\0-\x7f][^<>]{0,60}<\/code>/g;
const PLACE =
  /<code>(?:\[|↗ )(?<path>[^<>\n]{1,300}?)\[[RL]?(?<from>\d{1,9})(?:-[RL]?(?<to>\d{1,9}))?\](?:\]\(|<\/code>)/;

const ENTRY = /^\d{1,4}\. /;
const SETTLED = /^[^.]{0,40}\. {1,9}(?:<s>|~~)/;
const STRAY_ENTRY = /^ {0,9}\d{1,4}\. (?! {0,9}(?:<s>|~~)).{0,400}<code>/m;
const GROUP = /^(?:view|resolved findings)\b/i;
const PROSE = /^\W*(?:context|tip of the day)/i;
const COUNTER = /<code>[^<>()]{1,40} \((\d{1,9})\)<\/code>/g;
const OMITTED = /(?<!\d)(\d{1,9}) (?:[\w-]{1,20} )?findings? omitted/;

/** Reads the last badge in the text, since a badge applies to the findings below it. */
function severityIn(text: string): Severity | null {
  const badge = [...text.matchAll(BADGE)].at(-1)?.[1];
  if (badge === undefined) return null;
  if (badge === 'Action required') return 'high';
  return badge.endsWith('recommended') ? 'medium' : 'low';
}

/** The number and the labels change from one review to the next, so a title goes without them. */
function titleOf(markup: string): string {
  const line = markup.slice(0, 2000).replace(LABEL, '');
  return line
    .replace(/<\/?(?:summary|b|i|strong)>/g, '')
    .trim()
    .replace(/^\d+\\?\. +/, '')
    .replace(/\\(?=\p{P})/gu, '');
}

/** A thread and the summary escape and capitalise a title differently, so only letters and digits are compared. */
function comparable(title: string): string {
  return title.toLowerCase().replace(/<[^<>]*>|&#?\w+;|[^\p{L}\p{N}]/gu, '');
}

/** Returns a section's text without its prompt for agents. */
function textOf({ ownText, children }: Section): string {
  const kept = children.filter(({ label }) => !/^agent prompt/i.test(label));
  return [ownText, ...kept.map(({ text }) => text)].join('\n\n');
}

function plainRemark(markup: string, severity: Severity | null): Remark {
  const remark = remarkOf(markup, severity, NOISE);
  return { ...remark, body: withoutHtml(remark.body) || remark.body };
}

export function inline({ comments: [{ body }] }: Thread): Remark {
  const text = withUnixLines(body).replace(THREAD_TITLE, titleOf);
  const { root, isIntact } = outlineOf(text);
  return plainRemark(isIntact ? textOf(root) : text, severityIn(body));
}

/** Returns the sections of a summary, with the groups that only fold findings away opened up. */
function sectionsIn(parent: Section): Section[] {
  return parent.children.flatMap((child) =>
    GROUP.test(child.label) ? [child, ...sectionsIn(child)] : child,
  );
}

function entriesIn(text: string, threads: Thread[]): BodyEntry[] {
  const { root, isIntact } = outlineOf(text);
  const sections = sectionsIn(root);
  const open = sections.filter(({ label, summary }) => ENTRY.test(label) && !SETTLED.test(summary));
  const unknown = sections.filter(({ label }) => ![ENTRY, GROUP, PROSE].some((known) => known.test(label)));
  const between = [root, ...sections.filter(({ label }) => GROUP.test(label))].map(({ ownText }) => ownText);
  if (!isIntact || between.some((part) => STRAY_ENTRY.test(maskFences(part)))) {
    return [unparsed(text, 'The collapsed sections do not pair up, so the text may be cut off.')];
  }

  const threadKeys = new Set(
    threads.flatMap(({ path, comments: [{ body }] }) => {
      const title = comparable(titleOf(THREAD_TITLE.exec(body)?.[0] ?? ''));
      // A summary can be set to leave out the place, and then only the title is compared.
      return title === '' ? [] : [`${path} ${title}`, ` ${title}`];
    }),
  );
  let severity: Severity | null = null;
  const entries = open.flatMap((section, index) => {
    severity = severityIn(text.slice(open[index - 1]?.end ?? 0, section.start)) ?? severity;
    const title = titleOf(section.summary);
    const groups = PLACE.exec(section.text)?.groups;
    const place = groups ? parsePlace(groups) : NO_PLACE;
    if (threadKeys.has(`${place.path ?? ''} ${comparable(title)}`)) return [];
    return { ...plainRemark(`${title}\n\n${textOf(section)}`, severity), ...place };
  });
  const counted = [...root.ownText.matchAll(COUNTER)].reduce((sum, [, count]) => sum + Number(count), 0);
  return [
    ...entries,
    ...unknown.map(({ label, text: content }) =>
      unparsed(`${label}\n\n${content}`, `togreen does not know the section "${label.slice(0, 80)}".`),
    ),
    ...missedFindings(text, counted, open.length),
    ...omittedFrom(root.ownText),
  ];
}

function omittedFrom(text: string): BodyEntry[] {
  const declared = countIn(text, OMITTED);
  const warning = `Qodo left ${declared} of its findings out of its summary. Read them in Qodo's portal.`;
  return declared === 0 ? [] : [offGitHub(warning, warning, declared)];
}

/** Returns the summary's open findings that have no thread. Qodo lists them anew for each commit that it reviews. */
export function summaryFindings(facts: Facts): HiddenRemark[] {
  const summary = summaryOf(facts);
  if (summary === undefined) return [];
  const commit = commitNamedIn(summary, facts);
  const entries = entriesIn(unquote(withUnixLines(currentPart(summary))), account.threads(facts));
  return postedIn(entries, { commit, url: summary.url }, commit === null || commit === facts.pull.head);
}

export function hidden(facts: Facts): HiddenRemark[] {
  const unknown = unknownSummaryOf(facts);
  return [
    ...summaryFindings(facts),
    ...tableFindings(facts),
    ...(unknown
      ? postedIn([unknownLayout(unknown.body)], { commit: facts.pull.head, url: unknown.url }, true)
      : []),
  ];
}
