import { describe, expect, test } from '@jest/globals';
import { at, bot, facts, HEAD, OLD, person, review, threadComment, workflowRun } from '../support/facts.js';
import { details, fence, harness, isWarning } from './support.js';

const NAME = 'copilot-pull-request-reviewer';
const copilot = harness('copilot', NAME, NAME);
const { run, progress } = copilot;

const ERROR = 'Copilot encountered an error and was unable to review this pull request.';
const OVERVIEW = '## Pull request overview\n\nAdds reservations.\n\n';
const V2 = '<!-- ccr-overview-v2 -->\n\n### 🔵 Needs a closer look\n\n';
const FLAT = `**src/a.ts:3**\n* Off by one.\n${fence('', 'i <= n')}\n**src/b.ts:9**\n* [nitpick] Rename it.`;
const icon = (level: string) => `<picture><img src="i.png" alt="${level} severity"></picture>`;
const hiddenIn = (body: string) => copilot.hidden({ reviews: [copilot.review(body)] });

describe('the gate', () => {
  const timeless = run({ id: 9, startedAt: null, completedAt: null });
  const failed = run({ conclusion: 'failure' });
  const dismissed = review({ state: 'DISMISSED' });

  // Where it can, each row also holds what would decide a later one.
  test.each([
    [
      'a request',
      { reviewRequests: [copilot.author], checkRuns: [timeless], reviews: [review()] },
      'running',
    ],
    ['a request under the REST login', { reviewRequests: [bot('Copilot')] }, 'running'],
    [
      'an older run that is unfinished',
      { checkRuns: [run({ status: 'waiting', startedAt: at(0) }), timeless] },
      'running',
    ],
    ['a pending review', { reviews: [review({ state: 'PENDING' })], checkRuns: [timeless] }, 'running'],
    ['a run without times', { checkRuns: [timeless], reviews: [review({ body: ERROR })] }, 'inconclusive'],
    ['a refusal', { reviews: [review({ body: ERROR })], checkRuns: [failed] }, 'unavailable'],
    ['a failed run', { checkRuns: [failed], reviews: [dismissed] }, 'failed'],
    ['a failed run beside a review', { checkRuns: [failed], reviews: [review()] }, 'failed'],
    ['a skipped run', { checkRuns: [run({ conclusion: 'skipped' })] }, 'failed'],
    ['a dismissed review', { reviews: [dismissed], checkRuns: [run()] }, 'dismissed'],
    ['a review without a run', { reviews: [review()] }, 'landed'],
    [
      'an approval beside a neutral run',
      { reviews: [review({ state: 'APPROVED' })], checkRuns: [run({ conclusion: 'neutral' })] },
      'landed',
    ],
    ['a review after a refusal', { reviews: [review({ body: ERROR }), review({ id: '101' })] }, 'landed'],
    ['a refusal after a review', { reviews: [review(), review({ id: '101', body: ERROR })] }, 'unavailable'],
    [
      'a passed run that started later',
      { checkRuns: [run({ startedAt: at(2) }), { ...failed, id: 2 }] },
      'landed',
    ],
    [
      'a failed run that has only an end',
      { checkRuns: [{ ...failed, startedAt: null }, run({ id: 2 })] },
      'failed',
    ],
    [
      'a review of another commit',
      { reviews: [review({ commit: OLD }), review({ commit: null })] },
      'not_started',
    ],
    [
      'the coding agent',
      { reviewRequests: [bot('copilot-swe-agent')], reviews: [review({ author: bot('copilot-swe-agent') })] },
      'not_started',
    ],
    ["the author's reply", { reviews: [review({ author: person(), body: '' })] }, 'not_started'],
  ])('%s', (_, scene, state) => {
    expect(progress(scene).state).toBe(state);
  });

  test('waits for the review that follows a passed run', () => {
    expect(progress({ checkRuns: [run()], readAt: at(6) })).toMatchObject({ state: 'running', until: at(7) });
    expect(progress({ checkRuns: [run()], readAt: at(7) }).state).toBe('landed');
  });

  test('an empty review that carries a reply decides nothing', () => {
    const thread = copilot.thread('Off by one.', { commit: OLD, reviewId: '99' });
    thread.comments.push(threadComment({ id: '1002' }));
    expect(progress({ reviews: [review({ body: '' })], threads: [thread] }).state).toBe('not_started');
  });

  test.each([
    [ERROR, 'error'],
    [
      'Copilot was unable to review this pull request because the user has insufficient remaining quota.',
      'quota',
    ],
    ['Copilot was unable to review this pull request because the user is ineligible.', 'refused'],
    [
      'Copilot wasn’t able to review this pull request because it exceeds the maximum number of lines (20,000).',
      'size',
    ],
    ["Copilot wasn't able to review any files in this pull request.", 'refused'],
  ])('%s', (body, obstacle) => {
    expect(progress({ reviews: [review({ body })] })).toMatchObject({ obstacle, occurrence: 'review:100' });
    expect(hiddenIn(body)).toEqual([]);
  });

  test('a note about a reduced review is no refusal', () => {
    const body = `> [!NOTE]\n> Copilot was unable to run its full agentic suite in this review.\n\n${OVERVIEW}`;
    expect(progress({ reviews: [review({ body })] }).state).toBe('landed');
    expect(hiddenIn(body)).toEqual([]);
  });
});

describe('the origin of a run', () => {
  const viaActions = run({ app: 'github-actions' });
  const unreadable = ['workflowRuns' as const];

  test.each([
    ['a dynamic workflow', [workflowRun({ event: 'dynamic' })], true],
    ['a workflow file', [workflowRun()], false],
    ["another suite's dynamic workflow", [workflowRun({ event: 'dynamic', suiteId: 11 })], false],
  ])('%s', (_, workflowRuns, isGenuine) => {
    expect(copilot.adapter.ownsRun(viaActions, facts({ workflowRuns }))).toBe(isGenuine);
    expect(progress({ checkRuns: [viaActions], workflowRuns }).state).toBe(
      isGenuine ? 'landed' : 'not_started',
    );
  });

  test('one that cannot be read makes nothing clean', () => {
    const earlierFailure = run({ id: 2, conclusion: 'failure', startedAt: at(0) });
    const failed = { ...viaActions, conclusion: 'failure' };
    expect(progress({ checkRuns: [viaActions], unreadable }).state).toBe('inconclusive');
    expect(progress({ checkRuns: [earlierFailure, viaActions], unreadable }).state).toBe('failed');
    expect(progress({ checkRuns: [viaActions], reviews: [review()], unreadable }).state).toBe('landed');
    expect(copilot.adapter.ownsRun(failed, facts({ unreadable }))).toBe(false);
  });
});

describe('hidden findings', () => {
  const subheading = "**Previously missed (1)** in code that hasn't changed\n\n";
  const footer = '- **Files reviewed:** 2/2 changed files\n- **Comments generated:** 0 new';

  test.each([
    ['A', OVERVIEW + details('Comments suppressed due to low confidence (2)', FLAT)],
    ['B', OVERVIEW + details('Suppressed comments (2)', subheading + FLAT)],
    ['B with CRLF', (OVERVIEW + details('Suppressed comments (2)', FLAT)).replaceAll('\n', '\r\n')],
    [
      'C',
      `### 🟢 Approval recommended\n\n${details('Review details', `### Suppressed comments (2)\n\n${subheading}${FLAT}\n\n${footer}`)}`,
    ],
  ])('layout %s', (_, body) => {
    expect(hiddenIn(body)).toMatchObject([
      {
        path: 'src/a.ts',
        line: 3,
        body: `Off by one.\n${fence('', 'i <= n')}`,
        suggestion: null,
        commit: HEAD,
        standing: true,
      },
      { path: 'src/b.ts', line: 9, body: '[nitpick] Rename it.', severity: 'nit' },
    ]);
  });

  test.each(['Previously missed (1)', '1 previously missed issue'])('nested under "%s"', (label) => {
    const text = `An open \`<details>\` swallows the page.\n\n${fence('html', '</details>\n</details>')}`;
    const entry = details(`${icon('Low')} Close &lt;details&gt;`, `\`src/\u200bpage.ts:4-6\`\n\n${text}`);
    const body =
      V2 + details(`<strong>${label}</strong>`, `In code that hasn't changed since last review\n\n${entry}`);
    expect(hiddenIn(body)).toMatchObject([
      { path: 'src/page.ts', startLine: 4, line: 6, severity: 'low', body: `Close <details>\n\n${text}` },
    ]);
  });

  test('only those of the newest review of the head stand', () => {
    const body = OVERVIEW + details('Suppressed comments (1)', '**a.ts:1**\n* Wrong.');
    const reviews = [review({ body, commit: OLD }), review({ id: '101', body }), review({ id: '102', body })];
    expect(copilot.hidden({ reviews }).map(({ commit, standing }) => [commit, standing])).toEqual([
      [OLD, false],
      [HEAD, false],
      [HEAD, true],
    ]);
  });

  test.each([
    ['a count above the entries', OVERVIEW + details('Suppressed comments (3)', FLAT), 'Off by one.'],
    ['entries in a new form', OVERVIEW + details('Suppressed comments', '1. a.ts: wrong'), 'a.ts: wrong'],
    ['a new section', OVERVIEW + details('Further thoughts', 'It leaks.'), 'It leaks.'],
    ['a new heading', V2 + details('Review details', `### Held back\n\n${FLAT}`), 'Off by one.'],
    ['an open finding without a thread', V2 + details('1 open finding', '- It leaks.'), 'It leaks.'],
    [
      'comments that have no thread',
      `${OVERVIEW}Copilot reviewed 1 file and generated 2 comments.`,
      '2 comments',
    ],
    ['changes recommended without any', '### 🟡 Changes recommended\n\nIt leaks.', 'It leaks.'],
    ['an unknown body', 'Copilot is resting today.', 'resting'],
  ])('%s is reported with the raw text', (_, body, text) => {
    expect(hiddenIn(body).filter(isWarning)).toMatchObject([{ body: expect.stringContaining(text) }]);
  });

  test.each([
    `${V2}**0 open findings**`,
    V2 + details('Review details', footer),
    OVERVIEW + details('Suppressed comments (0)', ''),
    `${OVERVIEW}Parses \`<details>\` and this:\n${fence('', details('Suppressed comments (2)', '**a.ts:1**\n* Wrong.'))}`,
  ])('prose raises no alarm (%#)', (body) => {
    expect(hiddenIn(body)).toEqual([]);
  });
});

test('a thread takes its severity from the overview', () => {
  const links = `- ${icon('High')} [One](#discussion_r10) · New\n- ${icon('Low')} [Two](#discussion_r1) · New`;
  const scene = facts({ reviews: [review({ body: V2 + details('Open (2)', links) })] });
  const severities = ['10', '1', '2'].map(
    (id) => copilot.adapter.inline(copilot.thread('Wrong.', { id }), scene)?.severity,
  );
  expect(severities).toEqual(['high', 'low', null]);
});

test.each([
  [null, false, false],
  [{ onPush: false, drafts: true }, false, false],
  [{ onPush: true, drafts: false }, false, true],
  [{ onPush: true, drafts: false }, true, false],
  [{ onPush: true, drafts: true }, true, true],
])('under the rule %j, with draft %s, it reviews unasked: %s', (copilotReviews, isDraft, expected) => {
  expect(copilot.reviewsUnasked({ rules: { copilotReviews }, pull: { isDraft } })).toBe(expected);
});

test('a recommendation of changes is explained only by a thread that is open or listed', () => {
  const warnings = (isResolved: boolean, list = '') =>
    copilot.hidden({
      reviews: [review({ body: `### 🟡 Changes recommended\n\n${list}` })],
      threads: [{ ...copilot.thread('Off by one.', { commit: OLD }), isResolved }],
    }).length;
  const listed = details('Open (1)', '- [One](#discussion_r1001)');
  expect([warnings(true), warnings(false), warnings(true, listed)]).toEqual([1, 0, 0]);
});
