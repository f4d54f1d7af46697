import { describe, expect, it } from '@jest/globals';
import { verdictReview } from '../../../src/core/pull/record/verdict-review.js';
import { labelChange } from '../../../src/core/pull/gate/verdict.js';
import { diffComment } from '../../../src/core/run/texts/diff-comment.js';
import { markerIn } from '../../../src/core/pull/record/read-marker.js';
import { readRecord } from '../../../src/core/pull/record/record.js';
import { trailerLines } from '../../../src/core/pull/record/trailer.js';
import { findingsIn } from '../../support/findings.js';
import { unsettledFindings } from '../../../src/core/pull/reviewers/reviewer.js';
import { DEFAULT_SETTINGS } from '../../../src/core/settings.js';
import { checkRun, HEAD, person, review, thread } from '../../support/facts.js';
import { GREEN, green, VALID, withFinding } from '../pull-request.js';
import { needing, waitingFor } from '../steps.js';

const HIDING = `## Pull request overview

<details>
<summary>Suppressed comments (1)</summary>

**src/hold.ts:3**
* The hold never expires.
</details>`;

const unsettled = ({ facts }) => unsettledFindings(findingsIn(facts), readRecord(facts));

describe('a hidden finding', () => {
  it('that waited for approval is taken up again after a push and a lost database', () => {
    const pull = green({ reviews: [review({ body: HIDING })] });
    pull.push(
      `fix: count\n\n${trailerLines({ key: 'k1', round: 1, fixed: [], partial: [], pull: 7 })}`,
      true,
    );
    pull.tier = 'confirm';
    expect(pull.land().run()).toMatchObject(needing('src/hold.ts:3'));
  });

  it('that is left open keeps `check` from being clean on a later head', () => {
    const pull = green({ reviews: [review({ body: HIDING })] });
    pull.assessment = { ...VALID, classification: 'needs_human_decision' };
    pull.run();
    pull.push();
    expect(unsettled(pull.land())).toMatchObject([{ path: 'src/hold.ts' }]);
  });
});

describe('the same words on a distant line of a later commit', () => {
  it('are a finding of their own', () => {
    const pull = withFinding({}, VALID, 'confirm');
    pull.run();
    const commit = pull.push();
    pull.land().facts.threads.push(thread({ line: 200 }, { id: '3000', commit }));
    pull.run();
    expect(pull.status().findings.map(({ awaitingApproval }) => awaitingApproval)).toEqual([true, true]);
  });
});

describe("another pull request's commits", () => {
  it('do not count toward the cap', () => {
    const pull = green();
    pull.push(
      `fix: count\n\n${trailerLines({ key: 'k1', round: 3, fixed: [], partial: [], pull: 999 })}`,
      true,
    );
    expect(pull.land().run()).toMatchObject(GREEN);
    expect(pull.status().round).toBe(0);
  });
});

describe('a conflict', () => {
  it('does not wait for a required check that it keeps from starting', () => {
    const pull = green({ pull: { mergeable: 'conflicting' }, rules: { requiredChecks: ['e2e'] } });
    expect(pull.run('push')).toMatchObject({ action: 'push' });
  });

  it('is merged before a finding is fixed, since the two may collide', () => {
    const pull = green({ pull: { mergeable: 'conflicting' }, threads: [thread()] });
    expect(pull.run('push')).toMatchObject({ given: { commits: [{ slice: { kind: 'conflict' } }] } });
  });
});

describe('a CI fix that is force-pushed away', () => {
  it('goes to a person', () => {
    const red = [checkRun({ conclusion: 'failure' })];
    const pull = green({ checkRuns: red, workflowRuns: [] });
    pull.run();
    Object.assign(pull.facts.pull, { head: HEAD, branchTip: HEAD });
    Object.assign(pull.facts, { checkRuns: red, commits: pull.facts.commits.slice(0, 1) });
    expect(pull.after(2).run()).toMatchObject(needing('took back the fix'));
    expect(pull.given('push')).toHaveLength(1);
  });
});

describe('mergeability that turns unknown late', () => {
  it('gets its full time', () => {
    const pull = green({ reviews: [] });
    pull.run();
    pull.after(10).land().facts.pull.mergeable = 'unknown';
    expect(pull.run()).toMatchObject(waitingFor('merge test'));
  });
});

describe("people's control", () => {
  const { labels } = DEFAULT_SETTINGS;

  it("keeps a hold that stands beside the gate's approval", () => {
    expect(labelChange([labels.approved, labels.human], 'approved', labels, true)).toEqual({
      add: null,
      remove: [labels.approved],
    });
  });

  it("counts no approval of the gate's that was dismissed", () => {
    const { body } = verdictReview({ key: 'k1', sha: HEAD, verdict: 'approved' }, []);
    const reviews = [review(), review({ id: '101', author: person(), body, state: 'DISMISSED' })];
    expect(green({ reviews }, { gate: true }).run()).toMatchObject(needing('dismissed'));
  });

  it('takes a thread that also holds a command as a finding', () => {
    const threads = [thread({}, { author: person(), body: 'This leaks the handle.\n\n/togreen cap 5' })];
    expect(unsettled(green({ threads }))).toHaveLength(1);
  });

  it('lets no comment approve a diff of which a part was hidden', () => {
    const given = { key: 'k1', id: 'f1', digest: 'd1', patch: '', introduction: '' };
    expect(markerIn(diffComment(given, '+const total = 1;').body)?.kind).toBe('diff');
    expect(markerIn(diffComment(given, `+ghp_${'a1B2'.repeat(9)}`).body)?.kind).toBe('note');
  });
});
