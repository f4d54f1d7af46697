import { expect } from '@jest/globals';
import { eventually } from '../support/world.js';
import { useScenes } from './scene.js';

const scenario = await useScenes();

const NO_BOTS = { reviewers: [] };
const workflow = (name, on = 'pull_request') => ({
  [`.github/workflows/${name.toLowerCase()}.yml`]: `name: ${name}\non: ${on}\njobs:\n  test:\n    runs-on: ubuntu-latest\n`,
});
const rowsOf = ({ checks }) =>
  checks.map(({ name, state, isCounted }) => `${name} ${state}${isCounted ? '' : ' (not counted)'}`);

scenario('why and check show what is expected, what reported, and what does not count', async (scene) => {
  const base = {
    ...workflow('Tests'),
    ...workflow('Off'),
    ...workflow('Web', '{ pull_request: { paths: ["web/**"] } }'),
    ...workflow('Gone'),
    '.github/togreen.yml': 'ignoreChecks: ["codecov/*"]\n',
  };
  const pull = scene.open({ 'a.txt': 'one\n' }, { base, ci: null, review: null });
  pull.repo.disabledWorkflows.add('.github/workflows/off.yml');
  pull.repo.push({ files: { '.github/workflows/gone.yml': null } });
  pull.status({ context: 'circleci', state: 'success' });
  pull.push({ files: { 'a.txt': 'two\n' } });
  pull.checkRun({ name: 'preview', app: 'vercel', conclusion: 'success' });
  pull.status({ context: 'codecov/patch', state: 'failure' });
  pull.workflowRun({
    name: 'Tests',
    event: 'workflow_dispatch',
    jobs: [{ name: 'test', conclusion: 'success' }],
  });

  const why = await scene.togreen.why(pull.url);
  expect(rowsOf(why)).toEqual([
    ...['preview passed', 'Tests missing', 'circleci missing'],
    ...['test passed (not counted)', 'codecov/patch failed (not counted)'],
  ]);
  expect(why.blockers.map(({ kind }) => kind)).toEqual(['checks_pending']);
  const { stdout } = await scene.cli(['check', pull.url, '--explain']);
  expect(stdout).toMatch(/codecov\/patch +failed +Not counted: ignoreChecks names it/);

  const { needs, findings } = await scene.drive(pull, { ...NO_BOTS, merge: 'squash', wait: { ci: '500ms' } });
  expect([pull.state, needs]).toEqual([
    'open',
    [expect.stringContaining('Tests applies to this commit, and has not started')],
  ]);
  await scene.togreen.done(pull.url, [findings[0].id]);
  await scene.statusWhen(pull, 'merged');
});

scenario('a push that starts no workflow does not hide the failure before it', async ({ open, togreen }) => {
  const filtered = '{ push: { paths: ["src/**"] } }';
  const base = { ...workflow('Tests', filtered), ...workflow('Lint', filtered), ...workflow('Dropped') };
  const pull = open({ 'src/a.js': 'one\n' }, { base, ci: null, review: null });
  for (const [name, conclusion] of Object.entries({ Tests: 'failure', Lint: 'success', Dropped: 'success' }))
    pull.workflowRun({ name, event: 'push', jobs: [{ name: 'test', conclusion }] });
  pull.push({ files: { '.github/workflows/dropped.yml': null } });
  expect(rowsOf(await togreen.why(pull.url)).sort()).toEqual(['Dropped missing', 'Tests missing']);
});

scenario('a workflow that the base has removed is not missed', async ({ open, togreen }) => {
  const pull = open({ 'a.txt': 'one\n' }, { base: workflow('Old'), ci: null, review: null });
  pull.workflowRun({ name: 'Old', jobs: [{ name: 'test', conclusion: 'success' }] });
  for (const branch of [pull.repo, pull]) branch.push({ files: { '.github/workflows/old.yml': null } });
  pull.status({ context: 'circleci', state: 'success' });
  expect(rowsOf(await togreen.why(pull.url))).toEqual(['circleci passed']);
});

scenario(
  'the failure behind a required job is fixed, whatever a namesake on the base says',
  async (scene) => {
    const file = 'name: CI\non: pull_request\njobs:\n  build: {}\n  ok: { needs: build, if: always() }\n';
    const agent = { fix_ci: () => ({ summary: 'Nothing.' }) };
    const pull = scene.open(undefined, { base: { '.github/workflows/ci.yml': file }, ci: null, agent });
    pull.repo.protect({ requiredChecks: ['ok'] });
    const build = { name: 'build', conclusion: 'failure', log: 'FAIL sum.test.js' };
    pull.repo.workflowRun('main', {
      name: 'CI',
      event: 'push',
      jobs: [{ name: 'build', conclusion: 'success' }],
    });
    pull.repo.workflowRun('main', { name: 'Deploy', event: 'push', jobs: [build] });
    pull.workflowRun({ name: 'CI', jobs: [build, { name: 'ok', conclusion: 'failure' }] });
    await scene.drive(pull, { ...NO_BOTS, checks: 'required', rerunCi: false });
    expect(scene.agent.callsFor(pull.repo)).toMatchObject([{ checks: [{ name: 'build' }] }]);
  },
);

scenario('a flake costs one call and one rerun', async ({ open, drive, agent }) => {
  const ci = ({ attempt }) => attempt > 1 || { conclusion: 'failure', output: 'FAIL clock.test.js' };
  const pull = open(undefined, { ci, agent: { fix_ci: () => ({ summary: 'The test reads the clock.' }) } });
  expect(await drive(pull, NO_BOTS)).toMatchObject({ state: 'green' });
  expect(agent.callsFor(pull.repo)).toHaveLength(1);
});

scenario('a base that was red and is mended is merged in', async (scene) => {
  const ci = ({ read }) => read('sum.txt') === '2\n' || { conclusion: 'failure', output: 'FAIL sum' };
  const pull = scene.open({ 'a.txt': 'fine\n' }, { base: { 'sum.txt': '3\n' }, ci });
  pull.repo.checkRun('main', { name: 'test', conclusion: 'failure' });
  expect((await scene.drive(pull, NO_BOTS)).needs).toEqual([expect.stringContaining('fails on main too')]);

  pull.repo.push({ files: { 'sum.txt': '2\n' } });
  const onBase = pull.repo.checkRun('main', { name: 'test' });
  await scene.statusWhen(pull, ({ summary }) => summary.includes('test of main'));
  onBase.update({ conclusion: 'success' });
  await scene.statusWhen(pull, 'green');
  expect(scene.agent.callsFor(pull.repo)).toEqual([]);
});

scenario(
  "the agent gets a reporter's words and the failing job of a matrix, with no rerun",
  async (scene) => {
    const pull = scene.open(undefined, { ci: null, agent: { fix_ci: () => ({ summary: 'Nothing.' }) } });
    const annotations = [{ path: 'sum.js', line: 3, message: 'Expected 2' }];
    const jobs = [
      { name: 'test (linux)', conclusion: 'failure', log: 'FAIL sum.test.js' },
      { name: 'test (mac)', conclusion: 'cancelled' },
    ];
    pull.workflowRun({ jobs });
    const report = {
      name: 'JUnit',
      isReporter: true,
      conclusion: 'failure',
      output: { title: '1 failed' },
      annotations,
    };
    pull.workflowRun({
      name: 'Copilot code review',
      event: 'dynamic',
      conclusion: 'success',
      jobs: [report],
    });
    await scene.drive(pull, { ...NO_BOTS, rerunCi: false });
    expect(scene.agent.callsFor(pull.repo).map(({ checks }) => checks)).toEqual([
      [
        { name: 'test (linux)', log: expect.stringContaining('FAIL sum.test.js') },
        { name: 'JUnit', log: expect.stringContaining('sum.js:3: failure: Expected 2') },
      ],
    ]);
  },
);

scenario('another CI system costs no call unless ciLog gives its log', async (scene) => {
  const open = () => {
    const pull = scene.open(undefined, { ci: null, agent: { fix_ci: () => ({ summary: 'Nothing.' }) } });
    const url = 'https://ci.example/builds/412';
    pull.status({ context: 'ci/$(build)', state: 'failure', description: 'Build 412 failed', url });
    return pull;
  };
  const [without, withLog] = [open(), open()];
  expect((await scene.drive(without, NO_BOTS)).needs).toEqual([expect.stringMatching(/ciLog.*builds\/412/)]);
  expect(scene.agent.callsFor(without.repo)).toEqual([]);

  const ciLog = 'echo "FAIL $TOGREEN_CHECK_NAME $TOGREEN_CHECK_URL $TOGREEN_SHA [$GITHUB_TOKEN]"';
  await scene.drive(withLog, { ...NO_BOTS, ciLog });
  const [{ checks }] = await eventually(
    () => scene.agent.callsFor(withLog.repo),
    ({ length }) => length > 0,
  );
  expect(checks[0].log).toContain(`FAIL ci/$(build) https://ci.example/builds/412 ${withLog.head} []`);
});
