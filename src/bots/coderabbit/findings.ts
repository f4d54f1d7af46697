import type { Facts, Review, Thread } from '../../core/pull/facts.js';
import type { HiddenRemark, Remark } from '../../core/pull/reviewers/review-bot.js';
import type { Severity } from '../../core/settings.js';
import { byCommit, type ThreadsOn } from '../parsing/groups.js';
import { itemsOf, maskCode, strip, withUnixLines } from '../parsing/markdown.js';
import type { Section } from '../parsing/outline.js';
import { decodedPath } from '../parsing/paths.js';
import {
  countIn,
  parsePlace,
  postedIn,
  remarkOf,
  missedFindings,
  unknownLayout,
  unparsed,
  type BodyEntry,
} from '../parsing/remarks.js';
import { readSections, type Layout } from '../parsing/sections.js';
import { SHORTCODE_BADGES, withoutLogs } from './clean.js';
import { account } from './identity.js';

const OVERFLOW = '<!-- coderabbit-collapsed-overflow';
const WITHDRAWN = '<!-- <review_comment_withdrawn> -->';
const KNOWN_BODY =
  /Actionable comments posted|auto-generated comment by CodeRabbit for review status|^\W*Review continued from previous batch\W*$/;
const THREADS_DECLARED = /\*\*Actionable comments posted: (\d+)/;

const RANGE = '(?<from>\\d{1,9})(?:-(?<to>\\d{1,9}))?';
const FILE_LABEL = /^(?<path>.+?)(?: \(\d+\)|: \d+)$/;
const FILE_WITH_RANGE = /-\d+-\d+$/;
/** Comments that failed to post have no backticks around their range. */
const GROUPED_ENTRY = new RegExp(`^(?:\`|(?=\\d+-\\d))${RANGE}\`?: `, 'gm');
const CARD_PLACE = new RegExp(`^\`(?<path>[^\`\\n]{1,500}):${RANGE}\` *$`, 'm');
const CARD_SUMMARY = new RegExp(` · (?<path>[^·]{1,500}):${RANGE}$`);
const FOLLOW_UP = new RegExp(`^(?:\\s|<(?:blockquote|dl|dd)>){0,40}\`${RANGE}\`: `);
const SOURCE_LINK =
  /^\[Open the source location\]\(\S{1,200}?\/blob\/[0-9a-f]{7,40}\/(?<path>[^\s#?]{1,500})\S{0,50}\)$/gm;
const LIST_LABEL =
  '(?:(?:outside diff range(?: and nitpick)?|(?:recent )?nitpick|duplicate|critical|major|minor|trivial|other) comments|comments failed to post)';
const HAS_LIST = new RegExp(`<summary>[^\\w<]{0,10}${LIST_LABEL}`, 'i');

/** A badge line is emphasised words with bars or dots between them or, in older reviews, a single badge. */
const BADGE = '(?:_[^_\\n]{1,60}_|\\*\\*[^*\\n]{1,600}\\*\\*)';
const BADGE_LINE = `^(?:${BADGE}(?: [|·] ${BADGE}){1,5}|_(?:⚠️|🛠️|🧹|💡)[^_\\n]{1,40}_) *$`;
const BADGES = new RegExp(BADGE_LINE, 'gm');
const NOISE = new RegExp(`${BADGE_LINE}|^✅ Addressed in commits? .*`, 'gm');

/** The most severe words come first, since one comment can hold two findings. */
const SEVERITY_WORDS: [RegExp, Severity][] = [
  [/\b(?:Critical|Major)(?:\b|_)/, 'high'],
  [/\bMinor(?:\b|_)/, 'medium'],
  [/\b(?:Trivial|Nitpick)(?:\b|_)/, 'nit'],
];

function severityIn(text: string): Severity | null {
  return SEVERITY_WORDS.find(([word]) => word.test(text))?.[1] ?? null;
}

function remark(text: string, fallback: Severity | null): Remark {
  const prose = maskCode(text);
  const badges = [BADGES, SHORTCODE_BADGES].flatMap((pattern) => prose.match(pattern) ?? []);
  return remarkOf(text, severityIn(badges.join()) ?? fallback, NOISE, withoutLogs);
}

function groupedEntries(file: Section, fallback: Severity | null): BodyEntry[] {
  const path = FILE_LABEL.exec(file.label)?.groups?.path?.replace(FILE_WITH_RANGE, '');
  return itemsOf(file.text, GROUPED_ENTRY).map(({ groups, text }) => ({
    ...parsePlace({ ...groups, path }),
    ...remark(text.trim().replace(/\n---$/, ''), fallback),
  }));
}

/**
 * A card is a collapsed block with one finding. Its summary may shorten the path, so the place in its text is
 * preferred.
 */
function cardEntry({ label, text }: Section): BodyEntry {
  const place = CARD_PLACE.exec(text);
  const content = place ? text.replace(place[0], '') : `${label}\n\n${text}`;
  return {
    ...parsePlace((place ?? CARD_SUMMARY.exec(label))?.groups ?? {}),
    ...remark(content, severityIn(label.split(' · ')[0] ?? '')),
  };
}

/** A follow-up comment is a collapsed block with one finding, whose path is only in a link. */
function followUpEntry({ text }: Section): BodyEntry | undefined {
  const opening = FOLLOW_UP.exec(text);
  const [link] = opening ? text.matchAll(SOURCE_LINK) : [];
  if (!opening || !link) return undefined;
  return {
    ...parsePlace({ ...opening.groups, path: decodedPath(link.groups?.path ?? '') }),
    ...remark(strip(text.slice(opening[0].length), SOURCE_LINK), null),
  };
}

const isCard = ({ label }: Section): boolean => CARD_SUMMARY.test(label);

/** A block is about one file when its label is a path, not words such as "Nitpick comments". */
const isFile = ({ label }: Section): boolean => FILE_LABEL.test(label) && !/ comments\b/.test(label);

const LAYOUT: Layout = {
  prose:
    /^\W*(?:(?:recent )?review (?:details|info)|run configuration|commits$|files (?:selected|ignored|skipped|with no)|autofix|fix all|tips?\b|share$|walkthrough|learnings|finishing touches|pre-merge checks)/i,
  praise: /^\W*additional (?:comments|context)/i,
  single: followUpEntry,
  strayEntry: /^`?\d+(?:-\d+)?`: |^\d+-\d+: |<!-- cr-comment:/m,
  lists: [
    {
      label: new RegExp(`^\\W*${LIST_LABEL}`, 'i'),
      owns: (child) => isCard(child) || isFile(child),
      read: ({ label, children }) =>
        children.flatMap((child) =>
          isCard(child) ? cardEntry(child) : groupedEntries(child, severityIn(label)),
        ),
    },
  ],
};

/** A summary or a reply is free prose, so only its lists of findings are read. */
const COMMENT_LAYOUT: Layout = { prose: new RegExp(`^(?!\\W*${LIST_LABEL})`, 'i'), lists: LAYOUT.lists };

function entriesOf({ body, commit }: Review, threadsOn: ThreadsOn): BodyEntry[] {
  const entries = readSections(body, LAYOUT);
  if (entries.length === 0 && !KNOWN_BODY.test(body)) return [unknownLayout(body)];
  const failedToPost = countIn(body, /Comments failed to post(?: \(|: )(\d+)/);
  const found = threadsOn(commit).length + failedToPost;
  return [...entries, ...missedFindings(body, countIn(body, THREADS_DECLARED), found)];
}

function commentEntries(body: string): BodyEntry[] {
  if (!body.includes(OVERFLOW))
    return HAS_LIST.test(maskCode(body)) ? readSections(body, COMMENT_LAYOUT) : [];
  const entries = readSections(body, LAYOUT);
  return entries.length > 0
    ? entries
    : [unparsed(body, 'This comment continues a review, in an unknown layout.')];
}

/** CodeRabbit reviews only new commits and does not repeat itself, so the findings of older reviews still count. */
export function hidden(facts: Facts): HiddenRemark[] {
  const reviews = account
    .reviews(facts)
    .filter(({ state, body }) => state !== 'PENDING' && body.trim() !== '');
  const threadsOn = byCommit(account.threads(facts));
  return [
    ...reviews.flatMap((review) => postedIn(entriesOf(review, threadsOn), review, true)),
    ...account
      .comments(facts)
      .flatMap(({ body, url }) => postedIn(commentEntries(body), { commit: null, url }, true)),
  ];
}

/** CodeRabbit's note that a commit addressed a finding can be wrong, so only its withdrawal ends the finding. */
export function inline({ comments: [first, ...replies] }: Thread): Remark | null {
  const lastReply = replies.findLast(({ author }) => account.isAuthor(author));
  if (lastReply && maskCode(lastReply.body).includes(WITHDRAWN)) return null;
  const body = withUnixLines(first.body);
  const holdsTwo = (maskCode(body).match(BADGES)?.length ?? 0) > 1;
  return { ...remark(body, null), ...(holdsTwo && { suggestion: null }) };
}
