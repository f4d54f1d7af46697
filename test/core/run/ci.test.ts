import { describe, expect, it } from '@jest/globals';
import { checkRun, commitStatus, HEAD, workflowRun } from '../../support/facts.js';
import { GREEN, green } from '../pull-request.js';
import { needing, waitingFor } from '../steps.js';

const SILENT = { checkRuns: [], workflowRuns: [] };
const concluded = (conclusion: string, attempt = 1) => ({
  checkRuns: [checkRun({ id: attempt, conclusion })],
  workflowRuns: [workflowRun({ conclusion, attempt })],
});

describe('the CI verdict', () => {
  it('is green when every check has passed', () => {
    expect(green().run()).toMatchObject(GREEN);
  });

  it('trusts a passing list only once it has stayed the same for a moment', () => {
    expect(green().next()).toMatchObject(waitingFor('late checks'));
  });

  it('takes an empty list as pending, and after wait.checks as no checks configured', () => {
    const pull = green(SILENT);
    expect(pull.run()).toMatchObject(waitingFor('the first check'));
    expect(pull.after(2).run()).toMatchObject(GREEN);
    expect(pull.posted()[0]).toContain('CI: no checks configured');
  });

  it('never takes an empty list as no CI where a workflow should run', () => {
    const pull = green(SILENT);
    pull.expected.outlook = 'expected';
    pull.run();
    expect(pull.after(119).run()).toMatchObject(waitingFor('the first check'));
    expect(pull.after(1).run()).toMatchObject(needing('no check has reported'));
  });

  it('never takes an empty list as no CI where an earlier head had checks', () => {
    const pull = green({ reviews: [] });
    pull.run();
    pull.push();
    Object.assign(pull.land().facts, SILENT);
    pull.run();
    expect(pull.after(10).run()).toMatchObject(waitingFor('the first check'));
  });

  it('has nothing to wait for where path filters leave no workflow', () => {
    const pull = green(SILENT);
    pull.expected.outlook = 'filtered_out';
    pull.run();
    expect(pull.after(0.2).run()).toMatchObject(GREEN);
  });

  it('waits for a slow workflow that has no check run yet', () => {
    const slow = workflowRun({ id: 21, workflowId: 31, suiteId: 11, name: 'Slow', status: 'queued' });
    expect(green({ workflowRuns: [workflowRun(), slow] }).run()).toMatchObject(waitingFor('Slow'));
  });

  it('waits for a required check that has not reported, and then names it to a person', () => {
    const pull = green({ rules: { requiredChecks: ['deploy'] } });
    expect(pull.run()).toMatchObject(waitingFor('deploy'));
    expect(pull.after(120).run()).toMatchObject(needing('deploy did not finish in time'));
  });

  it('waits for a pending commit status', () => {
    expect(green({ statuses: [commitStatus({ state: 'pending' })] }).run()).toMatchObject(
      waitingFor('ci/build'),
    );
  });

  it('ignores a cancelled run beside its replacement', () => {
    const pull = green({
      checkRuns: [checkRun({ conclusion: 'cancelled' }), checkRun({ id: 2, suiteId: 11 })],
      workflowRuns: [workflowRun({ conclusion: 'cancelled' }), workflowRun({ id: 21, suiteId: 11 })],
    });
    expect(pull.run()).toMatchObject(GREEN);
  });

  it("does not let one workflow's job hide a failed job of the same name in another", () => {
    const pull = green({
      checkRuns: [checkRun({ conclusion: 'failure' }), checkRun({ id: 2, suiteId: 11 })],
      workflowRuns: [
        workflowRun({ conclusion: 'failure' }),
        workflowRun({ id: 21, suiteId: 11, workflowId: 31 }),
      ],
    });
    expect(pull.run('fix')).toMatchObject({ action: 'fix' });
  });

  it('counts neutral as passed', () => {
    expect(green(concluded('neutral')).run()).toMatchObject(GREEN);
  });

  it('does not count a skipped job as passed', () => {
    const pull = green({
      checkRuns: [checkRun(), checkRun({ id: 2, name: 'deploy', conclusion: 'skipped' })],
    });
    expect(pull.run()).toMatchObject(GREEN);
    expect(pull.posted()[0]).toContain('CI: 1 check passed, 1 skipped');
  });

  it('needs a person for a run that awaits approval', () => {
    expect(green(concluded('action_required')).run()).toMatchObject(needing("waits for a person's approval"));
  });

  it('is not green while the token may not read some checks', () => {
    expect(green({ unreadable: ['statuses'] }).run()).toMatchObject(needing('may not read the checks'));
  });

  it("treats a job that only has Copilot's name as CI", () => {
    const impostor = checkRun({ id: 2, name: 'copilot-pull-request-reviewer', conclusion: 'failure' });
    expect(green({ checkRuns: [checkRun(), impostor] }).run('diagnose')).toMatchObject({
      action: 'diagnose',
    });
  });
});

describe('red CI', () => {
  it('reruns a cancelled run once, with no agent, and then asks', () => {
    const pull = green(concluded('cancelled'));
    expect(pull.run()).toMatchObject(waitingFor('test'));
    Object.assign(pull.facts, concluded('cancelled', 2));
    expect(pull.run()).toMatchObject(needing('Rerun it'));
    expect(pull.restart().run()).toMatchObject(needing('Rerun it'));
    expect(pull.given('rerun')).toEqual([{ id: 20, attempt: 1 }]);
    expect(pull.actions()).not.toContain('fix');
  });

  it('reruns nothing with rerunCi off', () => {
    expect(green(concluded('cancelled'), { rerunCi: false }).run()).toMatchObject(needing('Rerun it'));
  });

  it('gives a real failure to the agent, and counts the fix as a round', () => {
    const pull = green(concluded('failure'));
    pull.run();
    expect(pull.given('fix')).toMatchObject([
      { head: HEAD, goal: { kind: 'ci', checks: [{ name: 'test' }] } },
    ]);
    expect(pull.land().run()).toMatchObject(GREEN);
    expect(pull.status().round).toBe(1);
  });

  it('gives it to a person with onRedCi: ask, and is not green on their word alone', () => {
    const pull = green(concluded('failure'), { onRedCi: 'ask' });
    expect(pull.run()).toMatchObject(needing('CI fails: test'));
    expect(pull.decide({ verb: 'done', findings: pull.ids() }).run()).toMatchObject(
      needing('test still fails'),
    );
  });

  it('reports a failure that the base has too', () => {
    const pull = green(concluded('failure'));
    pull.results.diagnose = ({ checks }) => ({
      [checks[0].key]: { kind: 'base_too' },
    });
    expect(pull.run()).toMatchObject(needing('test fails on main too'));
  });
});

describe('the base branch', () => {
  it('deals with a conflict before waiting on CI, with approval and at no round', () => {
    const pull = Object.assign(green({ ...SILENT, pull: { mergeable: 'conflicting' } }), { tier: 'confirm' });
    expect(pull.run()).toMatchObject(needing('waits for approval'));
    expect(pull.decide({ verb: 'approve', findings: 'all' }).run('requestReview')).toMatchObject({
      kind: 'act',
    });
    expect(pull.given('push')).toHaveLength(1);
    expect(pull.status().round).toBe(0);
  });

  it('asks again while mergeability is unknown, with a bound', () => {
    const pull = green({ pull: { mergeable: 'unknown' } });
    expect(pull.run()).toMatchObject(waitingFor("GitHub's merge test"));
    expect(pull.after(2).run()).toMatchObject(needing('has not said whether the branch merges'));
  });

  it('updates a branch that must be up to date once, and says so if nothing comes of it', () => {
    const pull = green({ pull: { mergeState: 'behind' } }, { merge: 'squash' });
    expect(pull.run()).toMatchObject(waitingFor('the update of the branch'));
    expect(pull.after(2).run()).toMatchObject(needing('must be up to date'));
    expect(pull.given('updateBranch')).toEqual([{ head: HEAD }]);
  });
});

describe('a CI fix that a person has declined', () => {
  function declinedAndRerun() {
    const pull = green(concluded('failure'));
    pull.run('fix');
    pull.decide({ verb: 'reject', findings: pull.ids() });
    pull.facts.checkRuns = [checkRun({ id: 2, status: 'in_progress', conclusion: null })];
    pull.run();
    return pull;
  }

  it('is not made when a rerun fails again', () => {
    const pull = declinedAndRerun();
    Object.assign(pull.facts, concluded('failure', 2));
    expect(pull.run()).toMatchObject(needing('still fails'));
    expect(pull.actions()).not.toContain('fix');
  });

  it('does not keep a rerun that passes from being green', () => {
    const pull = declinedAndRerun();
    Object.assign(pull.facts, concluded('success', 2));
    expect(pull.run()).toMatchObject(GREEN);
  });
});
