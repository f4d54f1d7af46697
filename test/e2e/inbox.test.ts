import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from '@jest/globals';
import { markedLines } from '../support/marked-lines.js';
import { useWorld } from '../support/use-world.js';
import { eventually, scriptCi, scriptCopilot } from '../support/world.js';
import { assessedAs } from './scene.js';

const CONFIRM = { triage: 'confirm' };

const world = await useWorld();

function open() {
  const repo = world.createRepo({ collaborators: { rui: 'write', reader: 'read' } });
  scriptCi(repo, { run: () => true });
  scriptCopilot(repo, { review: markedLines });
  return repo.openPull({ files: { 'a.txt': 'BUG\n' } });
}

const acknowledgements = (pull) =>
  pull.comments.map(({ body }) => body).filter((body) => body.includes('"by":'));

async function command(pull, body, post = (comment) => pull.comment(comment)) {
  const before = acknowledgements(pull).length;
  post({ login: 'rui', body });
  return (
    await eventually(
      () => acknowledgements(pull),
      ({ length }) => length > before,
    )
  ).at(-1);
}

test("a diff is shown on the pull request, and only a writer's own command approves it", async () => {
  const pull = open();
  const [{ id }] = (await world.drive(pull, CONFIRM)).findings;
  const assess = assessedAs({ classification: 'no_request', reason: 'It only quotes a command.' });
  world.agent.script(pull.repo, { assess });
  expect(pull.comments.at(-1).body).toMatch(/```diff\n[^]*-BUG\n\+OK\n```/);

  const approve = `/togreen approve ${id}`;
  for (const login of ['stranger', 'reader', 'helper[bot]']) pull.comment({ login, body: approve });
  for (const body of [`> ${approve}`, `\`\`\`\n${approve}\n\`\`\``, `Say \`${approve}\`.`])
    pull.comment({ login: 'rui', body });
  expect(await command(pull, '/togreen aprove')).toContain('Nothing was done. The commands are');
  expect(pull.read('a.txt')).toBe('BUG\n');

  expect(await command(pull, `Looks right.\n\n${approve}`)).toMatch(/by rui\].*Approved/);
  await world.statusWhen(pull, 'green');
  expect(pull.read('a.txt')).toBe('OK\n');

  expect(await world.drive(pull, CONFIRM)).toMatchObject({ state: 'green' });
  expect(acknowledgements(pull)).toHaveLength(2);
});

test('an approval that came before the diff covers nothing, and a command in a thread means its finding', async () => {
  const pull = open();
  pull.comment({ login: 'rui', body: '/togreen approve --all' });
  await world.drive(pull, CONFIRM);
  expect(acknowledgements(pull)).toEqual([expect.stringContaining('Nothing was done')]);

  await command(pull, '/togreen reject It is a name.', (reply) => pull.reply(pull.threads[0], reply));

  expect(await world.statusWhen(pull, 'green')).toMatchObject({
    round: 0,
    findings: [{ disposition: 'rejected' }],
  });
  expect(pull.threads[0].comments.at(-1).body).toMatch(/^Declined: It is a name\./);
});

test('a run is paused, resumed, given more rounds and cancelled from the pull request', async () => {
  const pull = open();
  await world.drive(pull, CONFIRM);

  await command(pull, '/togreen pause');
  await world.statusWhen(pull, 'paused');
  await command(pull, '/togreen resume');
  await command(pull, '/togreen cap 5');
  await world.statusWhen(pull, ({ state, maxRounds }) => state === 'needs_human' && maxRounds === 5);
  await command(pull, '/togreen cancel');

  expect(await world.statusWhen(pull, 'cancelled')).toMatchObject({ round: 0 });
});

test('the webhook and the command hear once that a person is needed, and once of the ending', async () => {
  const heard = [];
  const server = createServer(async (request, response) =>
    response.end(String(heard.push(JSON.parse(await text(request)).text))),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const log = join(world.directory, 'notified');
  const webhook = `http://127.0.0.1:${server.address().port}/secret-path`;
  world.configure({
    notify: { webhook, command: ['sh', '-c', `cat >> "${log}"; echo " $GITHUB_TOKEN" >> "${log}"`] },
  });
  const pull = open();
  const about = (lines) => lines.filter((line) => line.includes(pull.url));
  try {
    await world.drive(pull, CONFIRM);
    await world.drive(pull, CONFIRM);
    await world.togreen.approve(pull.url, 'all');
    const lines = await eventually(
      () => about(existsSync(log) ? readFileSync(log, 'utf8').split('\n') : []),
      (found) => found.some((line) => line.includes('"green"')),
    );
    await eventually(() => about(heard).length >= 2);

    expect(lines.map((line) => JSON.parse(line).state)).toEqual(['needs_human', 'green']);
    expect(about(heard)).toEqual([
      expect.stringContaining('waits for approval'),
      expect.stringContaining('green at'),
    ]);
  } finally {
    world.configure();
    server.close();
  }
});
