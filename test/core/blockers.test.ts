import { describe, expect, it } from '@jest/globals';
import { checkRun, OLD, person, review, thread } from '../support/facts.js';
import { green } from './pull-request.js';

const blockers = (changes: Parameters<typeof green>[0]) => green(changes).snapshot().blockers;
const kinds = (changes: Parameters<typeof green>[0]) => blockers(changes).map(({ kind }) => kind);
const verdict = (id: string, state: 'APPROVED' | 'CHANGES_REQUESTED' | 'COMMENTED', login = 'ines-oak') =>
  review({ id, state, author: person(login), body: '' });

describe('blockers', () => {
  it('are none on a green pull request', () => {
    expect(kinds({})).toEqual([]);
  });

  it('are all listed, with threads first', () => {
    const everything = kinds({
      truncated: ['threads'],
      threads: [thread({ isOutdated: true }), thread({}, { id: '1002' })],
      pull: {
        isDraft: true,
        mergeable: 'conflicting',
        mergeState: 'behind',
        branchTip: OLD,
        queueState: 'QUEUED',
      },
      checkRuns: [checkRun({ conclusion: 'failure' })],
      rules: { requiredChecks: ['deploy'], approvals: 1 },
      reviews: [verdict('1', 'CHANGES_REQUESTED')],
      reviewRequests: [person('tom-ash')],
      writers: ['ines-oak'],
    });
    expect(everything).toEqual([
      'incomplete_threads',
      'unresolved_review_threads',
      'outdated_unresolved_review_threads',
      'draft',
      'conflicts',
      'checks_failing',
      'checks_pending',
      'head_lagging',
      'changes_requested',
      'reviewers_requested',
      'approval_required',
      'behind',
      'merge_queue',
    ]);
  });

  it.each([true, false])('bind an open thread as the rules do: %s', (resolvedThreads) => {
    expect(blockers({ threads: [thread()], rules: { resolvedThreads } })).toMatchObject([
      { isBinding: resolvedThreads },
    ]);
  });

  it('blame a ruleset only when nothing else explains the block', () => {
    expect(kinds({ pull: { mergeState: 'blocked' } })).toEqual(['ruleset']);
    expect(kinds({ pull: { mergeState: 'blocked', isDraft: true } })).toEqual(['draft']);
  });

  it("go by a person's last verdict, which a comment does not change", () => {
    const changes = { writers: ['ines-oak'], rules: { approvals: 1 } };
    const reviews = [verdict('1', 'CHANGES_REQUESTED'), verdict('2', 'APPROVED'), verdict('3', 'COMMENTED')];
    expect(kinds({ ...changes, reviews })).toEqual([]);
    expect(kinds({ ...changes, reviews: reviews.toReversed() })).toEqual([
      'changes_requested',
      'approval_required',
    ]);
  });

  it("count no stranger's approval", () => {
    expect(kinds({ rules: { approvals: 1 }, reviews: [verdict('1', 'APPROVED', 'passer-by')] })).toEqual([
      'approval_required',
    ]);
  });

  it('are only that it is closed, once it is', () => {
    expect(kinds({ pull: { state: 'closed', isDraft: true } })).toEqual(['closed']);
  });
});
