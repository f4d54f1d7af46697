import type { Comment, Facts, Review } from '../../core/pull/facts.js';
import type { Obstacle } from '../../core/pull/reviewers/review-bot.js';
import { unavailable, type Sign } from './signs.js';

/**
 * A notice is a post in which a bot says that it did not review. This lists its wordings, and the first match
 * counts.
 */
export type Notices = readonly (readonly [wording: RegExp, obstacle: Obstacle])[];

const MAX_NOTICE = 2000;
const WAIT =
  /(?:available in|another review in|try again in|wait(?: up to)?)[:* ]{1,8}((?:\d{1,5} (?:day|hour|minute|second)s?(?:,? and |, | )?){1,4})/i;
const UNITS: Partial<Record<string, number>> = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000 };

export function obstacleIn(text: string, notices: Notices): Obstacle | undefined {
  const opening = text.trimStart().slice(0, MAX_NOTICE);
  return notices.find(([wording]) => wording.test(opening))?.[1];
}

/** The wait that a notice names, in milliseconds. */
function waitIn(text: string): number | undefined {
  const phrase = WAIT.exec(text)?.[1]?.toLowerCase();
  if (phrase === undefined) return undefined;
  return [...phrase.matchAll(/(\d+) (\w)/g)].reduce(
    (sum, [, amount, unit = '']) => sum + Number(amount) * (UNITS[unit] ?? 0),
    0,
  );
}

function quote(text: string): string {
  const words = text.slice(0, MAX_NOTICE).replace(/<[^<>]*>|\[![A-Z]+\]|[>#*]/g, ' ');
  return `It says: "${words.replace(/\s+/g, ' ').trim().slice(0, 240)}"`;
}

/**
 * Turns a notice into a sign. A quota that says when it ends is treated as a rate limit, so that togreen waits for
 * it.
 */
export function noticeSign(post: Comment | Review, obstacle: Obstacle, facts: Facts): Sign {
  const isComment = 'updatedAt' in post;
  const at = isComment ? post.updatedAt : (post.submittedAt ?? facts.readAt);
  const occurrence = isComment ? `comment:${post.id}@${at}` : `review:${post.id}`;
  const wait = obstacle === 'quota' || obstacle === 'rate_limit' ? waitIn(post.body) : undefined;
  return unavailable(at, quote(post.body), {
    occurrence,
    ...(wait === undefined ? { obstacle } : { obstacle: 'rate_limit', retryAt: at + wait }),
  });
}

/**
 * Finds the notices about the head. A comment names no commit, so it counts if it was written or edited since the
 * push.
 */
export function noticeSigns(posts: (Comment | Review)[], notices: Notices, facts: Facts): Sign[] {
  const { head, pushedAt } = facts.pull;
  return posts
    .filter((post) => ('updatedAt' in post ? post.updatedAt >= pushedAt : post.commit === head))
    .flatMap((post) => {
      const obstacle = obstacleIn(post.body, notices);
      return obstacle ? [noticeSign(post, obstacle, facts)] : [];
    });
}
