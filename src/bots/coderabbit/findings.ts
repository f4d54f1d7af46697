import type { Facts, Review, Thread } from '../../core/facts.js';
import type { HiddenRemark, Remark } from '../../core/review-bot.js';
import type { Severity } from '../../core/settings.js';
import { byCommit, type ThreadsOn } from '../reading/groups.js';
import { itemsOf, maskCode, withUnixLines } from '../reading/markdown.js';
import type { Section } from '../reading/outline.js';
import {
  countIn,
  placeOf,
  postedIn,
  remarkOf,
  shortfall,
  unknownLayout,
  unread,
  type Entry,
} from '../reading/remarks.js';
import { readSections, type Layout } from '../reading/sections.js';
import { account } from './identity.js';

const OVERFLOW = '<!-- coderabbit-collapsed-overflow';
const WITHDRAWN = '<!-- <review_comment_withdrawn> -->';
const KNOWN_BODY = /Actionable comments posted|auto-generated comment by CodeRabbit for review status/;
const THREADS_DECLARED = /\*\*Actionable comments posted: (\d+)/;

const RANGE = '(?<from>\\d{1,9})(?:-(?<to>\\d{1,9}))?';
const FILE_LABEL = /^(?<path>.+?)(?: \(\d+\)|: \d+)$/;
const FILE_WITH_RANGE = /-\d+-\d+$/;
/** Comments that failed to post have no backticks around their range. */
const GROUPED_ENTRY = new RegExp(`^(?:\`|(?=\\d+-\\d))${RANGE}\`?: `, 'gm');
const CARD_PLACE = new RegExp(`^\`(?<path>[^\`\\n]{1,500}):${RANGE}\` *$`, 'm');
const CARD_SUMMARY = new RegExp(` · (?<path>[^·]{1,500}):${RANGE}$`);

/** Emphasised words, set apart by bars or dots, or one of the old lone badges. */
const BADGE = '(?:_[^_\\n]{1,60}_|\\*\\*[^*\\n]{1,600}\\*\\*)';
const BADGE_LINE = `^(?:${BADGE}(?: [|·] ${BADGE}){1,5}|_(?:⚠️|🛠️|🧹|💡)[^_\\n]{1,40}_) *$`;
const BADGES = new RegExp(BADGE_LINE, 'gm');
const NOISE = new RegExp(`${BADGE_LINE}|^✅ Addressed in commits? .*`, 'gm');

/** Gravest first, since one comment can hold two findings. */
const SEVERITY_WORDS: [RegExp, Severity][] = [
  [/\b(?:Critical|Major)(?:\b|_)/, 'high'],
  [/\bMinor(?:\b|_)/, 'medium'],
  [/\b(?:Trivial|Nitpick)(?:\b|_)/, 'nit'],
];

function severityIn(text: string): Severity | null {
  return SEVERITY_WORDS.find(([word]) => word.test(text))?.[1] ?? null;
}

function remark(text: string, fallback: Severity | null): Remark {
  const badges = maskCode(text).match(BADGES) ?? [];
  return remarkOf(text, severityIn(badges.join()) ?? fallback, NOISE);
}

function groupedEntries(file: Section, fallback: Severity | null): Entry[] {
  const path = FILE_LABEL.exec(file.label)?.groups?.path?.replace(FILE_WITH_RANGE, '');
  return itemsOf(file.text, GROUPED_ENTRY).map(({ groups, text }) => ({
    ...placeOf({ ...groups, path }),
    ...remark(text.trim().replace(/\n---$/, ''), fallback),
  }));
}

/** The summary's path and title may be shortened, so the card's own lines come first. */
function cardEntry({ label, text }: Section): Entry {
  const place = CARD_PLACE.exec(text);
  const content = place ? text.replace(place[0], '') : `${label}\n\n${text}`;
  return {
    ...placeOf((place ?? CARD_SUMMARY.exec(label))?.groups ?? {}),
    ...remark(content, severityIn(label.split(' · ')[0] ?? '')),
  };
}

const isCard = ({ label }: Section): boolean => CARD_SUMMARY.test(label);

/** A file's label holds a path, where a section's holds words. */
const isFile = ({ label }: Section): boolean => FILE_LABEL.test(label) && !/ comments\b/.test(label);

const LAYOUT: Layout = {
  prose:
    /^\W*(?:additional context|(?:recent )?review (?:details|info)|run configuration|commits$|files (?:selected|ignored|skipped|with no)|autofix|fix all|tips?\b|share$|walkthrough|learnings|finishing touches|pre-merge checks)/i,
  praise: /^\W*additional comments/i,
  strayEntry: /^`?\d+(?:-\d+)?`: |^\d+-\d+: |<!-- cr-comment:/m,
  lists: [
    {
      label:
        /^\W*(?:(?:outside diff range(?: and nitpick)?|nitpick|duplicate|critical|major|minor|trivial|other) comments|comments failed to post)/i,
      owns: (child) => isCard(child) || isFile(child),
      read: ({ label, children }) =>
        children.flatMap((child) =>
          isCard(child) ? cardEntry(child) : groupedEntries(child, severityIn(label)),
        ),
    },
  ],
};

function entriesOf({ body, commit }: Review, threadsOn: ThreadsOn): Entry[] {
  const entries = readSections(body, LAYOUT);
  if (entries.length === 0 && !KNOWN_BODY.test(body)) return [unknownLayout(body)];
  const failedToPost = countIn(body, /Comments failed to post(?: \(|: )(\d+)/);
  const found = threadsOn(commit).length + failedToPost;
  return [...entries, ...shortfall(body, countIn(body, THREADS_DECLARED), found)];
}

function overflowEntries(body: string): Entry[] {
  const entries = readSections(body, LAYOUT);
  return entries.length > 0
    ? entries
    : [unread(body, 'This comment continues a review, in an unknown layout.')];
}

/** It reviews only new commits and does not repeat itself, so every finding stands. */
export function hidden(facts: Facts): HiddenRemark[] {
  const reviews = account
    .reviews(facts)
    .filter(({ state, body }) => state !== 'PENDING' && body.trim() !== '');
  const threadsOn = byCommit(account.threads(facts));
  const overflows = account.comments(facts).filter(({ body }) => body.includes(OVERFLOW));
  return [
    ...reviews.flatMap((review) => postedIn(entriesOf(review, threadsOn), review, true)),
    ...overflows.flatMap(({ body, url }) => postedIn(overflowEntries(body), { commit: null, url }, true)),
  ];
}

/** Its note that a commit addressed the finding can be wrong, so only a withdrawal ends one. */
export function inline({ comments: [first, ...replies] }: Thread): Remark | null {
  const lastWord = replies.findLast(({ author }) => account.isAuthor(author));
  if (lastWord && maskCode(lastWord.body).includes(WITHDRAWN)) return null;
  const body = withUnixLines(first.body);
  const holdsTwo = (maskCode(body).match(BADGES)?.length ?? 0) > 1;
  return { ...remark(body, null), ...(holdsTwo && { suggestion: null }) };
}
