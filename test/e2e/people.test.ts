import { expect } from '@jest/globals';
import { eventually } from '../support/world.js';
import { assessedAs, commentsOn, repliesIn, useScenes } from './scene.js';

const scenario = await useScenes();

const onFirstLine = (login, body) => ({ login, comments: [{ path: 'a.txt', line: 1, body }] });

scenario(
  "an unknown bot's bug is fixed, and so is one in a declared reviewer's prose",
  async ({ open, cli, agent, configure }) => {
    const quote = 'Typo in `b.txt:1`: `BUG` should be `OK`.';
    const extract_findings = () => ({ quotes: [{ quote, path: 'b.txt', line: 1 }] });
    const pull = open({ 'a.txt': 'BUG\n', 'b.txt': 'BUG\n' }, { review: null, agent: { extract_findings } });
    pull.review(onFirstLine('acme[bot]', 'Typo: `BUG` should be `OK`.\n<!-- state: 4711 -->'));
    pull.review({ login: 'prose[bot]', body: `Found 1 issue.\n\n${quote}` });
    configure({ reviewers: [{ login: 'prose[bot]' }], maxRounds: 1 });
    try {
      expect((await cli(['check', pull.url, '--json'])).json.verdict).toBe('findings');
      await cli(['drive', pull.url, '--detach']);
      await eventually(() => commentsOn(pull, '### togreen: round 1').length);
    } finally {
      configure();
    }

    expect([pull.read('a.txt'), pull.read('b.txt')]).toEqual(['OK\n', 'OK\n']);
    expect(repliesIn(pull.threads[0])).toEqual([expect.stringMatching(/^Fixed in/)]);
    expect(JSON.stringify(agent.callsFor(pull.repo))).not.toContain('state: 4711');
  },
);

scenario('a colleague\'s "do not merge yet" holds the merge until she approves', async (scene) => {
  const pull = scene.open({ 'a.txt': 'fine\n' });
  pull.comment({ login: 'ines', body: 'Looks good, but do not merge yet.' });
  pull.comment({ login: 'passer-by', body: 'Do not merge this, ever.' });

  const { exitCode, json } = await scene.cli(['drive', pull.url, '--merge', 'squash', '--json']);
  expect([exitCode, pull.state]).toEqual([1, 'open']);
  expect(json.needs).toEqual([expect.stringContaining('ines asks that this is not merged yet')]);

  scene.github.advanceClock(2000);
  pull.review({ login: 'ines', state: 'APPROVED' });
  await scene.statusWhen(pull, 'merged');
  expect(scene.agent.callsFor(pull.repo)).toEqual([]);
});

scenario("a colleague's request is declined only in words that the operator has seen", async (scene) => {
  const reason = 'That is a matter of taste.';
  const assess = assessedAs({ classification: 'non_actionable_preference', reason });
  const pull = scene.open({ 'a.txt': 'fine\n' }, { agent: { assess } });
  pull.review(onFirstLine('ines', 'Please use a map here.'));

  const { json } = await scene.cli(['drive', pull.url, '--json']);
  const [{ id, reply }] = json.findings;
  expect(scene.agent.callsFor(pull.repo, 'assess')[0].findings).toMatchObject([{ byPerson: true }]);
  const { stdout } = await scene.cli(['status', pull.url]);
  expect(stdout).toContain(`togreen would reply: Declined: ${reason}`);
  expect(stdout).toContain(`${id}@${reply.digest}`);
  expect([repliesIn(pull.threads[0]), commentsOn(pull, reason)]).toEqual([[], []]);

  await scene.cli(['reject', pull.url, id, '--reason', 'The order matters here.']);
  await scene.statusWhen(pull, 'green');
  expect(repliesIn(pull.threads[0])).toEqual([
    expect.stringMatching(/^Declined: The order matters here\.\n\n_Written by togreen/),
  ]);
});
