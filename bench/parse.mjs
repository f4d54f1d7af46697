import { BOTS } from '../dist/bots/index.js';

/** The longest body that GitHub accepts. */
const SIZE = 65_536;
const HEAD = 'a'.repeat(40);

const details = (summary) => `<details>\n<summary>${summary}</summary>\n\n`;

/** Each bot's login, and the openings that lead into each of its readers. */
const SPEAKERS = {
  copilot: ['copilot-pull-request-reviewer', '', details('Suppressed comments (1)')],
  coderabbit: [
    'coderabbitai',
    '<!-- This is an auto-generated comment: summarize by coderabbit.ai -->\n<!-- This is an auto-generated comment: rate limited by coderabbit.ai -->\n',
    details('Nitpick comments (1)') + details('a.ts (1)') + '`1-2`: ',
  ],
  codex: ['chatgpt-codex-connector', '### 💡 Codex Review\n<!-- codex-pull-request-review-summary -->\n'],
  greptile: [
    'greptile-apps',
    '<!-- greptile_summary -->\n<h3>Comments Outside Diff (1)</h3>\n',
    '<!-- greptile_outside_diff -->\n- ',
  ],
  gemini: ['gemini-code-assist', '', '## Code Review\n'],
  bugbot: ['cursor', '<!-- BUGBOT_REVIEW -->\n'],
  sourcery: ['sourcery-ai', "Hey - I've left some high level feedback:\n", "Hey - I've found "],
  claude: ['claude', ''],
  codeql: ['github-code-quality', '## Rule\n', '---\n'],
  devin: ['devin-ai-integration', '**Devin Review** found 1 potential issue.\n'],
  cubic: ['cubic-dev-ai', '**1 issue found**\n', '<!-- metadata:'],
  qodo: [
    'qodo-code-review',
    '<h3>Code Review by Qodo</h3>\n<code>Bugs (1)</code>\n',
    '## PR Code Suggestions\n<table>',
  ],
};

/** Repeated to fill a body, these provoke backtracking, deep nesting or a flood of entries. */
const FILLERS = [
  ...[
    ' ',
    '\n',
    ' \n',
    '>',
    '> ',
    '`',
    '`a',
    '` ',
    '```a\n',
    '```\n',
    '*',
    '_',
    '1',
    '<',
    '[',
    '&amp;',
    ' · ',
    '|',
  ],
  ...[
    '<!--',
    '<details>',
    '<details ',
    '</details>',
    '<a ',
    '<img ',
    '<details></details>',
    `${details('a')}b</details>`,
  ],
  ...[
    '**a:1**\n* b\n',
    '`1`: a\n',
    '- a\n',
    '1. `a`, line 1\n b\n',
    '**![P1 Badge]\n',
    '### comments (1)\n',
    '_a_ | ',
    '**a** · ',
  ],
  ...[
    '**comment ',
    `**${'comment '.repeat(55)}\n`,
    'wait 1 minute ',
    'https://a/blob/',
    '<!-- LOCATIONS START',
    ' `a',
  ],
];

function factsWith(login, body, threadBodies) {
  const author = { login, isBot: true };
  const post = { id: '1', author, body, url: '', commit: HEAD, createdAt: 1, updatedAt: 1, submittedAt: 1 };
  return {
    readAt: 2,
    pull: { head: HEAD, pushedAt: 0, body: '', url: '' },
    unreadable: [],
    reviewRequests: [],
    reviews: [{ ...post, state: 'COMMENTED' }],
    comments: [{ ...post, reactions: [] }],
    threads: threadBodies.map((text, id) => ({
      comments: [{ ...post, id: `${id}`, body: text, reviewId: '1' }],
    })),
    reactions: [],
    commits: [],
    checkRuns: [],
    statuses: [],
    workflowRuns: [],
  };
}

/** The median of three readings. Time spent waiting for a core on a busy machine is left out. */
function millisecondsToRead(bot, facts) {
  const times = [0, 1, 2].map(() => {
    const start = performance.now();
    const cpuAtStart = process.cpuUsage();
    bot.progress(facts, { settle: 0 });
    bot.hidden(facts);
    for (const thread of facts.threads) bot.inline(thread, facts);
    const { user, system } = process.cpuUsage(cpuAtStart);
    return Math.min(performance.now() - start, (user + system) / 1000);
  });
  return times.sort((a, b) => a - b)[1];
}

export default async function parse() {
  const hostile = [];
  const crowded = [];
  const finding = `<!-- BUGBOT_BUG_ID: 1 -->\n**Title**\n\n${'Some `code` and words. '.repeat(40)}\n\n\`\`\`suggestion\na\n\`\`\`\n${details('Prompt for AI Agents')}Fix it.</details>`;
  for (const bot of BOTS) {
    const [login, ...openings] = SPEAKERS[bot.id];
    for (const opening of openings) {
      for (const filler of FILLERS) {
        const body = opening.padEnd(SIZE, filler);
        const facts = factsWith(login, body, [body]);
        const none = { ...facts, reviews: [], comments: [], threads: [] };
        const times = ['reviews', 'comments', 'threads'].map((list) =>
          millisecondsToRead(bot, { ...none, [list]: facts[list] }),
        );
        hostile.push(Math.max(...times));
      }
    }
    crowded.push(
      millisecondsToRead(bot, factsWith(login, openings[0].padEnd(SIZE, finding), Array(1000).fill(finding))),
    );
  }
  const slowest = (times) => Math.round(Math.max(...times));
  return [
    {
      measure: `Parse the slowest of ${hostile.length} hostile 65,536-character bodies`,
      value: slowest(hostile),
      unit: 'ms',
      target: 50,
    },
    { measure: 'Parse 1,000 threads, slowest adapter', value: slowest(crowded), unit: 'ms', target: 500 },
  ];
}
