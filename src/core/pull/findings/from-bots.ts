import type { Settings } from '../../settings.js';
import { type Facts, isSameAccount, type Review, type Thread } from '../facts.js';
import type { Finding } from '../finding.js';
import type { ReviewBot } from '../reviewers/review-bot.js';
import { type ChosenBots, isIgnored } from '../reviewers/reviewer.js';
import { hiddenFinding, threadFinding } from './build.js';
import type { SetAside } from './set-aside.js';

export type BotSettings = Pick<Settings, 'otherBots' | 'ignoreBots'>;

/** The posts that were read, split into findings and posts that are only named. */
export interface Sorted {
  findings: Finding[];
  setAside: Omit<SetAside, 'count'>[];
}

/** Every open thread of a bot becomes a finding or is set aside by name, whether or not togreen knows the bot. */
export function sortBotPosts(
  facts: Facts,
  { required, optional, others }: ChosenBots,
  settings: BotSettings,
): Sorted {
  const listed = [...required, ...optional];
  const bots = [...listed, ...others];
  const sorted: Sorted = { findings: [], setAside: [] };

  function add(finding: Finding, bot: ReviewBot): void {
    const { author, url, isOpen } = finding;
    const why = listed.includes(bot) ? null : whyIgnored(bot, settings);
    const goesToPerson = !listed.includes(bot) && settings.otherBots === 'ask';
    if (why === null) sorted.findings.push(goesToPerson ? { ...finding, askPerson: 'other_bot' } : finding);
    else if (isOpen) sorted.setAside.push({ why, author, url });
  }

  const reviewById = new Map<string | null, Review>(facts.reviews.map((review) => [review.id, review]));
  for (const thread of facts.threads) {
    const [{ author, url, reviewId }] = thread.comments;
    const bot = bots.find((candidate) => candidate.isAuthor(author));
    if (!bot) continue;
    // The adapter gets only the review that opened the thread. Every reply adds a review, so searching all is slow.
    const finding = readThread(thread, bot, facts, reviewById.get(reviewId));
    if (finding) add(finding, bot);
    else if (!thread.isResolved) sorted.setAside.push({ why: 'withdrawn', author: author.login, url });
  }

  for (const bot of bots) {
    const findings = bot.hidden(facts).map((remark) => hiddenFinding(remark, bot.id, bot.id));
    if (listed.includes(bot) || bot.isGeneric) {
      for (const finding of findings) add(finding, bot);
    } else if (!listed.some((reviewer) => reviewer.id === bot.id)) {
      const open = findings.filter(({ isOpen }) => isOpen);
      sorted.setAside.push(
        ...open.map(({ url }) => ({ why: 'not_a_reviewer' as const, author: bot.name, url })),
      );
    }
  }
  sorted.setAside.push(...unreadPosts(facts, bots, sorted, settings));
  return sorted;
}

function readThread(
  thread: Thread,
  bot: ReviewBot,
  facts: Facts,
  review: Review | undefined,
): Finding | null {
  const remark = bot.inline(thread, { ...facts, reviews: review ? [review] : [] });
  return remark && threadFinding(thread, remark, bot.id, facts);
}

function whyIgnored(bot: ReviewBot, settings: BotSettings): 'ignoreBots' | 'otherBots' | null {
  if (isIgnored(bot, settings.ignoreBots)) return 'ignoreBots';
  return settings.otherBots === 'ignore' ? 'otherBots' : null;
}

/** Without an adapter, togreen cannot tell a bot's summary or coverage report from a finding, so it names them. */
function unreadPosts(
  facts: Facts,
  bots: ReviewBot[],
  { findings }: Sorted,
  settings: BotSettings,
): Sorted['setAside'] {
  const read = new Set(findings.map(({ url }) => url));
  return [...facts.reviews, ...facts.comments].flatMap(({ author, body, url }) => {
    const bot = author.isBot ? bots.find((candidate) => candidate.isAuthor(author)) : undefined;
    const isUnread = bot?.isGeneric && body.trim() !== '' && !read.has(url);
    return isUnread && !isSameAccount(author, facts.viewer) && !isIgnored(bot, settings.ignoreBots)
      ? { why: 'outside_threads' as const, author: author.login, url }
      : [];
  });
}
