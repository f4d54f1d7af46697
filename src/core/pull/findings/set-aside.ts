import { counted } from '../../words.js';

/** Posts by one author that are no findings, with the rule or setting that says so. Reports and `check` name them. */
export interface SetAside {
  why: 'ignoreBots' | 'otherBots' | 'no_write_access' | 'withdrawn' | 'not_a_reviewer' | 'outside_threads';
  author: string;
  count: number;
  /** The first of the posts. */
  url: string;
}

/** A pull request that many strangers comment on must not outgrow its snapshot. */
const MOST_AUTHORS = 30;

/** Joins the posts that have the same author and reason. */
export function byAuthor(posts: Omit<SetAside, 'count'>[]): SetAside[] {
  const groups = new Map<string, SetAside>();
  for (const post of posts) {
    const isListed = groups.has(`${post.why} ${post.author}`) || groups.size < MOST_AUTHORS;
    const author = isListed ? post.author : 'others';
    const group = groups.get(`${post.why} ${author}`) ?? { ...post, author, count: 0 };
    groups.set(`${post.why} ${author}`, { ...group, count: group.count + 1 });
  }
  return [...groups.values()];
}

export function setAsideText({ why, author, count }: SetAside): string {
  const threads = `${counted(count, 'open thread')} by ${author}`;
  switch (why) {
    case 'ignoreBots':
      return `Ignored, since ignoreBots names it: ${threads}.`;
    case 'otherBots':
      return `Ignored, since otherBots is ignore: ${threads}.`;
    case 'no_write_access':
      return `Not read, since the author has no write access: ${threads}.`;
    case 'withdrawn':
      return `Withdrawn by the bot itself: ${threads}.`;
    case 'not_a_reviewer':
      return `Not read, since the bot is not in reviewers: ${counted(count, 'finding')} by ${author} outside threads.`;
    case 'outside_threads':
      return `Not read for findings: ${counted(count, 'post')} by ${author} outside threads.`;
  }
}
