import { describe, expect, test } from '@jest/globals';
import { details, harness, isWarning } from './support.js';

describe('CodeRabbit', () => {
  const { hidden, review, comment } = harness('coderabbit', 'coderabbitai');
  const nitpicks = (text: string, label = 'Nitpick comments (1)') =>
    details(label, details('a.cs (1)', `\`3-4\`: **Rename it.**\n\n${text}`));

  test('the rest of a batch raises no warning', () => {
    expect(hidden({ reviews: [review('**Review continued from previous batch...**')] })).toEqual([]);
  });

  test.each(['Wrap it in a <details> block.', '/// Gives the sum. </summary>'])(
    'a tag that is quoted without backticks raises no warning: %s',
    (text) => {
      const remarks = hidden({ reviews: [review(nitpicks(text))] });
      expect(remarks).toMatchObject([{ path: 'a.cs', line: 4, body: `**Rename it.**\n\n${text}` }]);
      expect(remarks.filter(isWarning)).toEqual([]);
    },
  );

  test('a list of findings in the summary is read, and the prose around it is not', () => {
    const body = `${details('Poem', 'Hop.')}\n\n${nitpicks('', '🧹 Recent nitpick comments')}`;
    expect(hidden({ comments: [comment(body)] })).toMatchObject([{ path: 'a.cs', body: '**Rename it.**' }]);
  });
});

describe('Copilot', () => {
  const { hidden, review, thread } = harness('copilot', 'copilot-pull-request-reviewer');
  const table = (cell: string) =>
    review(`## Pull request overview\n\n| File | Summary |\n| --- | --- |\n| \`a.ts\` | ${cell} |`);
  const verdict = (heading: string) =>
    review(`<!-- ccr-overview-v2 -->\n\n### ${heading}\n\nThe retry never ends.`);

  test('each tagged finding in a cell has its own severity', () => {
    expect(
      hidden({
        reviews: [table('Adds retries. **Critical (2 votes):** No limit. **Nit (1 vote):** A typo.')],
      }),
    ).toMatchObject([
      { path: 'a.ts', severity: 'high', body: 'No limit.' },
      { path: 'a.ts', severity: 'nit', body: 'A typo.' },
    ]);
  });

  test('a row that only describes the change is no finding', () => {
    expect(hidden({ reviews: [table('Fixes a critical bug in counting votes.')] })).toEqual([]);
  });

  test('the prose under a verdict is a finding, unless the verdict is green or a thread explains it', () => {
    const reviews = [verdict('🔵 Needs a closer look')];
    expect(hidden({ reviews })).toMatchObject([{ path: null, body: 'The retry never ends.' }]);
    expect(hidden({ reviews, threads: [thread('Limit the retries.')] })).toEqual([]);
    expect(hidden({ reviews: [verdict('🟢 Approval recommended')] })).toEqual([]);
  });
});

describe('Greptile', () => {
  const { hidden, progress, review, comment, thread } = harness('greptile', 'greptile-apps');
  const tally = (count: string) => review(`<sub>4 files reviewed, ${count}</sub>`);

  test('a review that only counts is a review', () => {
    const reviews = [tally('no comments')];
    expect(progress({ reviews })).toMatchObject({ state: 'landed' });
    expect(hidden({ reviews })).toEqual([]);
  });

  test('its count raises a warning only if a comment is missing', () => {
    const threads = [thread('It leaks.')];
    expect(hidden({ reviews: [tally('1 comment')], threads })).toEqual([]);
    expect(hidden({ reviews: [tally('2 comments')], threads }).map(isWarning)).toEqual([true]);
  });

  test('a comment without a marker is read for its list', () => {
    const list = '**`a.ts:3`**\nIt leaks.\n\n---\n\n**`b.ts`**\nIt is unused.';
    expect(hidden({ comments: [comment(details('Additional Comments (2)', list))] })).toMatchObject([
      { path: 'a.ts', line: 3, body: 'It leaks.' },
      { path: 'b.ts', line: null, body: 'It is unused.' },
    ]);
  });
});

describe('Bugbot', () => {
  const { hidden, inline, review, comment } = harness('bugbot', 'cursor');

  test('a severity in a hidden comment counts', () => {
    expect(inline('### Bug: Leak\n\n<!-- **High Severity** -->\n\nIt leaks.').severity).toBe('high');
  });

  test('a review without a marker is held to its count', () => {
    const reviews = [review('Cursor Bugbot has reviewed your changes and found 2 potential issues.')];
    expect(hidden({ reviews }).map(isWarning)).toEqual([true]);
  });

  test("a bug in a comment raises a warning, and an agent's chat does not", () => {
    expect(hidden({ comments: [comment('### Bug: Leak\n\nIt leaks.')] }).map(isWarning)).toEqual([true]);
    expect(hidden({ comments: [comment('I have fixed the bug.')] })).toEqual([]);
  });
});

test("a finding in a comment of Codex's is read without the heading of a review", () => {
  const { hidden, comment } = harness('codex', 'chatgpt-codex-connector');
  const body =
    '**<sub><sub>![P1 Badge](https://img.shields.io/badge/P1-orange)</sub></sub> Close the file**\n\nIt leaks.';
  expect(hidden({ comments: [comment(body)] })).toMatchObject([
    { severity: 'high', body: expect.stringContaining('It leaks.') },
  ]);
});
