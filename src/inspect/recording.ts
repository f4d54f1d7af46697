import type { Actor, Facts } from '../core/facts.js';
import type { PullRef } from '../core/pull-ref.js';
import { markerIn } from '../core/record/read-marker.js';
import { trailerIn, trailerLine } from '../core/record/trailer.js';
import { redact } from '../core/redact.js';
import type { BotId } from '../core/settings.js';
import type { Reading } from '../core/take-snapshot.js';

/** What `check --record` saves: enough to get the same verdict again, without GitHub. */
export interface Recording {
  format: 1;
  reviewers: BotId[];
  optionalReviewers: BotId[];
  facts: Facts;
}

const REMOVED = '[removed]';
const REVIEW_REQUEST = /^\S{1,30} (?:full )?(?:review|run)\b.{0,20}/;

/** The bots' texts stay, since they are the evidence. People's names and words go, and so do secrets. */
export function recordingOf({ facts, panel }: Reading, ref: PullRef, token: string): Recording {
  const people = new Map<string, string>();
  const alias = (login: string): string => {
    if (!people.has(login)) people.set(login, `person-${people.size + 1}`);
    return people.get(login) ?? REMOVED;
  };
  const withoutPeople = JSON.stringify(facts, (_key, value: unknown) => {
    if (isPerson(value)) return { ...value, login: alias(value.login) };
    return isPost(value) && !value.author.isBot ? { ...value, body: skeletonOf(value.body) } : value;
  });
  const names = [...facts.writers, ...people.keys()].map((login): [string, string] => [login, alias(login)]);
  const replacements: [string, string][] = [[`${ref.owner}/${ref.repo}`, 'owner/repo'], ...names];

  const safe = JSON.parse(withoutPeople, (_key, value: unknown) =>
    typeof value === 'string' ? anonymous(redact(value, [token]), replacements) : value,
  ) as Facts;
  safe.pull = { ...safe.pull, title: REMOVED, body: REMOVED };
  safe.commits = safe.commits.map((commit) => {
    const trailer = trailerIn(commit.message);
    return { ...commit, message: trailer ? `${REMOVED}\n\n${trailerLine(trailer)}` : REMOVED };
  });
  const ids = (bots: Reading['bots']): BotId[] => bots.map(({ id }) => id);
  return { format: 1, reviewers: ids(panel.required), optionalReviewers: ids(panel.optional), facts: safe };
}

/** A request to a bot and togreen's marker both bear on the verdict. */
function skeletonOf(body: string): string {
  if (body.trim() === '') return body;
  const marker = markerIn(body) ? body.slice(body.trimEnd().lastIndexOf('\n')) : '';
  return `${REVIEW_REQUEST.exec(body)?.[0] ?? REMOVED}${marker}`;
}

function anonymous(text: string, replacements: [string, string][]): string {
  const named = replacements.find(([name]) => name === text);
  if (named) return named[1];
  return replacements.reduce((result, [name, alias]) => {
    const escaped = name.replace(/[^\w/-]/g, '\\$&');
    return result.replace(new RegExp(`(?<=[@/])${escaped}(?![\\w.-])`, 'gi'), alias);
  }, text);
}

function isPerson(value: unknown): value is Actor {
  return typeof value === 'object' && value !== null && 'isBot' in value && value.isBot === false;
}

function isPost(value: unknown): value is { author: Actor; body: string } {
  return typeof value === 'object' && value !== null && 'author' in value && 'body' in value;
}
