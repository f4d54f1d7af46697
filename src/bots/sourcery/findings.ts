import type { Facts, Review, Thread } from '../../core/pull/facts.js';
import type { HiddenRemark, Remark } from '../../core/pull/reviewers/review-bot.js';
import type { Severity } from '../../core/settings.js';
import { byCommit } from '../parsing/groups.js';
import { before, itemsOf, withUnixLines } from '../parsing/markdown.js';
import {
  NO_PLACE,
  postedIn,
  remarkOf,
  missedFindings,
  unknownLayout,
  unparsed,
  type BodyEntry,
} from '../parsing/remarks.js';
import { readSections } from '../parsing/sections.js';
import { account, isFullReview } from './identity.js';
import { isUnknown } from './progress.js';

const TYPE = /^\W{0,8}(issue|suggestion|nitpick|question|security)(?: \(([\w -]{1,30})\))?:/;
const SEVERITIES: Partial<Record<string, Severity>> = {
  security: 'high',
  issue: 'medium',
  suggestion: 'low',
  question: 'low',
  nitpick: 'nit',
};

const FEEDBACK_END = /^(?:<details|\*\*\*\s*?$|### Sourcery assessment|<sub>)/m;
const GROUP = /^(?:Hey\b.*|\*\*(?<name>[\w ]{1,40})(?:\*\*:|:\*\*) *$)/gm;
const LINK = / \(\[link\]\([^()\s]{1,500}\)\)$/;
const PROSE = /^\W*(?:sourcery is free|here['’]s what i looked at|tips?\b)/i;

function severityIn(body: string): Severity | null {
  const [label = '', type = '', topic] = TYPE.exec(body) ?? [];
  return label.includes('🚨') || topic === 'security' ? 'high' : (SEVERITIES[type] ?? null);
}

function bulletsIn(text: string): string[] {
  return itemsOf(text, /^[-*] /gm).map((item) => item.text.trim().replace(LINK, ''));
}

function entriesOf(body: string, threads: Thread[]): BodyEntry[] {
  const text = withUnixLines(body).trim();
  const groups = itemsOf(before(text, FEEDBACK_END), GROUP);
  const bullets = (isSecurity: boolean): string[] => {
    const chosen = groups.filter(({ groups: { name } }) => (name === 'Security issues') === isSecurity);
    return bulletsIn(chosen.map((group) => group.text).join(''));
  };

  // A security result is listed here and, where its line is in the diff, has a thread as well.
  const security = bullets(true).filter(
    (bullet) => !threads.some(({ comments: [first] }) => first.body.includes(bullet)),
  );
  const general = bullets(false);
  const greeting = text.split('\n', 1).join();
  const declared = [...greeting.matchAll(/\b(\d{1,9}) (?:\w+ )?issue/g)].reduce(
    (sum, [, count]) => sum + Number(count),
    0,
  );
  const isSilent = greeting.includes('feedback')
    ? general.length === 0
    : declared + general.length + threads.length === 0 && !greeting.includes('look great');
  return [
    ...security.map((bullet) => ({ ...NO_PLACE, ...remarkOf(bullet, 'high') })),
    ...general.map((bullet) => ({ ...NO_PLACE, ...remarkOf(bullet, null) })),
    ...(isSilent
      ? [unparsed(body, 'The review does not say that all is well, but togreen found no feedback in it.')]
      : missedFindings(body, declared, threads.length + security.length)),
    ...readSections(body, { prose: PROSE }),
  ];
}

export function hidden(facts: Facts): HiddenRemark[] {
  const reviews = account.reviews(facts).filter(({ state }) => state !== 'PENDING');
  const threadsOn = byCommit(account.threads(facts));
  const isOfHead = ({ commit }: Review): boolean => commit === facts.pull.head;
  const deciding = reviews.filter(isFullReview).findLast(isOfHead);
  return reviews.flatMap((review) => {
    const { body, commit } = review;
    if (isUnknown(review)) return postedIn([unknownLayout(body)], review, isOfHead(review));
    return isFullReview(review)
      ? postedIn(entriesOf(body, threadsOn(commit)), review, review === deciding)
      : [];
  });
}

export function inline({ comments: [{ body }] }: Thread): Remark {
  return remarkOf(body, severityIn(body));
}
