import { describe, expect, test } from '@jest/globals';
import { at, commitStatus, facts, HEAD, OLD, threadComment } from '../support/facts.js';
import { details, fence, harness, isWarning } from './support.js';

const rabbit = harness('coderabbit', 'coderabbitai', 'CodeRabbit');
const { progress, run, review } = rabbit;

const summary = (text: string, editedMinute = 5) =>
  rabbit.comment(
    `<!-- This is an auto-generated comment: summarize by coderabbit.ai -->\n${text}`,
    -30,
    editedMinute,
  );
const notice = (kind: string, text: string) =>
  `<!-- This is an auto-generated comment: ${kind} by coderabbit.ai -->\n> ${text}\n<!-- end of auto-generated comment: ${kind} by coderabbit.ai -->`;
const range = (sha: string) =>
  `Reviewing files that changed from the base of the PR and between ${OLD} and ${sha}.`;
const coverage = (sha: string, kind = 'reviewed') =>
  `<!-- final_review_risk_coverage:${JSON.stringify({ sourceCommitId: sha, coveredCommitId: sha, kind })} -->`;
const clean = (sha: string) =>
  `<!-- recent_review_start -->No actionable comments were generated. ${range(sha)}<!-- recent_review_end -->`;
const status = (description: string, minute = 5, state: 'success' | 'pending' | 'failure' = 'success') =>
  commitStatus({ context: 'CodeRabbit', creator: rabbit.author, description, state, updatedAt: at(minute) });
const hiddenIn = (body: string) => rabbit.hidden({ reviews: [review(body)] });
const NONE = '**Actionable comments posted: 0**\n\n';
const LIMITED = notice('rate limited', 'Next included review available in 9 minutes.');

describe('progress', () => {
  test.each([
    ['Review rate limited', 'neutral', 'rate_limit'],
    ['Review skipped', 'skipped', 'skipped'],
    ['Review paused', 'skipped', 'skipped'],
    ['Incremental review skipped', 'skipped', 'skipped'],
    ['No files to review', 'skipped', 'refused'],
    ['Too many files to review', 'skipped', 'size'],
    ['Review failed', 'neutral', 'error'],
    ['Review cancelled', 'cancelled', 'error'],
  ])('"%s", as a run or as a green status', (title, conclusion, obstacle) => {
    expect(progress({ checkRuns: [run({ conclusion, output: { title } })] })).toMatchObject({ obstacle });
    expect(progress({ statuses: [status(title)] })).toMatchObject({ obstacle });
  });

  test.each([
    ['a coverage marker', { comments: [summary(coverage(HEAD))] }, 'landed'],
    ['a fresh marker whose review may follow', { comments: [summary(coverage(HEAD), 59)] }, 'running'],
    [
      'a fresh marker with its review',
      { comments: [summary(coverage(HEAD), 59)], reviews: [review(NONE)] },
      'landed',
    ],
    ['a fresh marker that says clean', { comments: [summary(coverage(HEAD) + clean(HEAD), 59)] }, 'landed'],
    [
      "a fresh marker beside an older commit's clean result",
      { comments: [summary(coverage(HEAD) + clean(OLD), 59)] },
      'running',
    ],
    [
      'an assessment marker',
      { comments: [summary(`<!-- change_assessment_commit:"${HEAD}" -->`)] },
      'landed',
    ],
    ['a clean recent review', { comments: [summary(clean(HEAD))] }, 'landed'],
    ['a completed status', { statuses: [status('Review completed')] }, 'landed'],
    ['a status that has only just completed', { statuses: [status('Review completed', 59)] }, 'running'],
    [
      'a status from nobody known',
      { statuses: [{ ...status('Review completed'), creator: null }] },
      'inconclusive',
    ],
    ['a green status with new words', { statuses: [status('Review deferred')] }, 'inconclusive'],
    ['a red status', { statuses: [status('Stopped', 5, 'failure')] }, 'unavailable'],
    ['coverage of another kind', { comments: [summary(coverage(HEAD, 'carried'))] }, 'not_started'],
    ['a commit range alone', { comments: [summary(range(HEAD))] }, 'not_started'],
    ['an empty approval', { reviews: [review('', { state: 'APPROVED' })] }, 'not_started'],
    ['a dismissed review', { reviews: [review(NONE, { state: 'DISMISSED' })] }, 'dismissed'],
    [
      'a review while the run goes on',
      { reviews: [review(NONE)], checkRuns: [run({ status: 'in_progress' })] },
      'running',
    ],
    [
      'a pause after reviewing the head',
      { comments: [summary(notice('review paused', 'Paused') + coverage(HEAD))] },
      'landed',
    ],
    [
      'a review that mentions its limits',
      { reviews: [review(`${NONE}**Limit details:** 2 left`)] },
      'landed',
    ],
    ['a limit from before the push', { comments: [summary(LIMITED, -1)] }, 'not_started'],
    ['a limit on another commit', { comments: [summary(notice('rate limited', range(OLD)))] }, 'not_started'],
    [
      'a limit under a completed status',
      { comments: [summary(LIMITED)], statuses: [status('Review completed', 6)] },
      'unavailable',
    ],
    [
      'new work after a limit',
      { comments: [summary(LIMITED)], statuses: [status('Review queued', 20, 'pending')] },
      'running',
    ],
    ['a failure notice', { comments: [summary(notice('failure', '## Review failed'))] }, 'unavailable'],
    [
      'the free plan',
      {
        comments: [summary(`🎁 Summarized by CodeRabbit Free${coverage(HEAD)}`)],
        statuses: [status('Review completed', 6)],
      },
      'unavailable',
    ],
  ])('%s', (_, scene, state) => {
    expect(progress(scene).state).toBe(state);
  });

  test.each([
    ['Next included review available in 9 minutes.', 14],
    ['**Next review available in:** **1 hour and 2 minutes**', 67],
    ['Please wait **3 minutes and 30 seconds** before requesting another review.', 8.5],
  ])('waits as told by "%s"', (text, minute) => {
    const scene = {
      comments: [summary(notice('rate limited', text))],
      statuses: [status('Review rate limited', 5.1)],
    };
    expect(progress(scene)).toMatchObject({ obstacle: 'rate_limit', retryAt: at(minute) });
  });

  test('a limit in a reply counts too', () => {
    const reply =
      '<!-- This is an auto-generated reply by CodeRabbit -->\n## Rate limit exceeded\nPlease wait **2 minutes**';
    expect(progress({ comments: [rabbit.comment(reply)] })).toMatchObject({ retryAt: at(7) });
  });

  test('failing anew is a new occurrence, and the status of the same failure is not', () => {
    const occurrence = (edited: number, ...statuses: number[]) =>
      Reflect.get(
        progress({
          comments: [summary(LIMITED, edited)],
          statuses: statuses.map((minute) => status('Review rate limited', minute)),
        }),
        'occurrence',
      );
    expect(occurrence(5, 5.1)).toBe(occurrence(5));
    expect(new Set([occurrence(5), occurrence(20, 5), occurrence(5, 20)]).size).toBe(3);
  });
});

describe('findings', () => {
  const grouped = (label: string, file: string, text: string) => NONE + details(label, details(file, text));

  test.each([
    ['🧹 Nitpick comments (1)', 'src/a.ts (1)', '`3-5`: **Title.**', 'nit'],
    ['Nitpick comments: 1', 'src/a.ts: 1', '`3-5`: _🎯 Correctness_ | _🟡 Minor_\n\n**Title.**', 'medium'],
    ['🟠 Major comments (1)', 'src/a.ts-3-5 (1)', '`3-5`: **Title.**', 'high'],
    ['🛑 Comments failed to post (1)', 'src/a.ts (1)', '3-5: _⚠️ Potential issue_\n\n**Title.**', null],
  ])('under %s', (label, file, text, severity) => {
    const expected = [{ path: 'src/a.ts', startLine: 3, line: 5, body: '**Title.**', severity }];
    expect(hiddenIn(grouped(label, file, text))).toMatchObject(expected);
    expect(hiddenIn(grouped(label, file, text).replace(/^/gm, '> > '))).toMatchObject(expected);
  });

  test("a card without its own place takes the summary's", () => {
    const card = details('<em>🟠 Major</em> · Guard it · <code>a.ts:7</code>', 'It can be null.');
    expect(hiddenIn(`**⚠️ Outside diff range comments (1)**\n\n${card}`)).toMatchObject([
      { path: 'a.ts', line: 7, severity: 'high' },
    ]);
  });

  test('older ones stand, and so do those in an overflow comment', () => {
    const body = grouped('Nitpick comments: 1', 'a.ts: 1', '`1`: **Title.**');
    const comments = [rabbit.comment(`<!-- coderabbit-collapsed-overflow 1 -->\n${body}`)];
    expect(rabbit.hidden({ reviews: [review(body, { commit: OLD })], comments })).toMatchObject([
      { commit: OLD, standing: true },
      { commit: null, standing: true, path: 'a.ts' },
    ]);
  });

  test.each([
    grouped('🧹 Nitpick comments (2)', 'a.ts (2)', '`1-1`: **Title.**'),
    grouped('🧪 Speculative comments (1)', 'a.ts (1)', '`1-1`: **Title.**'),
    NONE + details('📜 Review details', details('Withheld comments (1)', 'It leaks.')),
    '**Actionable comments posted: 2**',
    'Something new.',
    grouped('🧹 Nitpick comments (500)', 'a.ts (500)', '`1-1`: Title.\n'.repeat(500)),
  ])('drift is reported (%#)', (body) => {
    expect(hiddenIn(body).filter(isWarning)).toHaveLength(1);
  });

  test.each([
    ['_⚠️ Potential issue_ | _🔴 Critical_', 'high'],
    ['**🎯 Functional Correctness** | **🟡 Minor** | **⚡ Quick win**', 'medium'],
    ['**<picture><img src="t.svg"></picture> Trivial** · **Maintainability** · **Quick win**', 'nit'],
    ['', null],
  ])('the severity in "%s"', (badges, severity) => {
    expect(
      rabbit.inline(`${badges}\n\n**Major version is wrong.**\n\n✅ Addressed in commit a1b2c3d`),
    ).toEqual({
      body: '**Major version is wrong.**',
      severity,
      suggestion: null,
    });
  });

  test('only a committable suggestion counts, and not for a comment with two findings', () => {
    const one = `_⚠️ Potential issue_ | _🟡 Minor_\n\n${details('Suggested fix', fence('diff', '+a'))}\n${details('Committable suggestion', fence('suggestion', 'b'))}`;
    expect(rabbit.inline(one)?.suggestion).toBe('b');
    expect(rabbit.inline(`${one}\n\n---\n\n_⚠️ Potential issue_ | _🟠 Major_\n\nMore.`)).toMatchObject({
      severity: 'high',
      suggestion: null,
    });
  });

  test('only the bot can withdraw a finding', () => {
    const withdrawnBy = (author = threadComment().author) => {
      const thread = rabbit.thread('It leaks.');
      thread.comments.push(threadComment({ author, body: 'Agreed.\n<!-- <review_comment_withdrawn> -->' }));
      return rabbit.adapter.inline(thread, facts());
    };
    expect(withdrawnBy(rabbit.author)).toBeNull();
    expect(withdrawnBy()).not.toBeNull();
  });
});

test('a commit that it has seen needs a full review', () => {
  expect(rabbit.adapter.request(facts({ comments: [summary(coverage(HEAD))] }))).toMatchObject({
    body: '@coderabbitai full review',
  });
});

test('it reviews unasked unless something holds it back', () => {
  const scenes = [
    {},
    { pull: { isDraft: true } },
    { pull: { base: 'next' } },
    { comments: [summary(notice('review paused', ''))] },
  ];
  expect(scenes.map(rabbit.reviewsUnasked)).toEqual([true, false, false, false]);
});
