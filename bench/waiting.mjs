// What waiting costs, counted at the stand-in, and how soon a change is noticed.
//
// Every period of the watcher is a number of polls, so the cost is counted with a poll of one second, over two whole
// periods between sweeps (about 30 polls), and scaled to the 120 polls of an hour. A run's own timer is longer than
// that window: the measured cost of one such read is added in proportion. The time to notice is not scaled.
import { setTimeout as sleep } from 'node:timers/promises';
import { longestSleepFor, MOST_POLLED_BY_REST, POLLS_BETWEEN_SCANS } from '../dist/core/watcher/pace.js';
import * as waiting from './support/waiting.mjs';
import { eventually, inWorld } from './support/world.mjs';

const POLLS_PER_HOUR = 120;
const SCALED_POLL_MS = 1000;
const SCALED = { poll: `${SCALED_POLL_MS}ms`, write: '0ms' };
const QUIET_MS = 6000;

export default () =>
  inWorld({ reviewers: [], wait: waiting.DEFAULT_WAITS }, (world) =>
    waiting.withRuns(world, async (runs) => {
      const [noticing, one, hundred] = await Promise.all([
        timesToNotice(world, runs),
        hourlyCost(world, runs, 1),
        hourlyCost(world, runs, 100),
      ]);
      const cost = (who) => `Charged requests per waiting pull request per hour, ${who}`;
      return [
        { measure: cost('plain 30-second poller'), value: await costOfPlainPoller(world) },
        { measure: cost('1 waiting'), value: one, target: 12 },
        { measure: cost('100 waiting'), value: hundred, target: 2 },
        ...noticing,
      ];
    }),
  );

async function hourlyCost({ github, createRepo }, { start, handleOf }, count) {
  const repo = createRepo();
  const pulls = waiting.openWaiting(repo, count);
  await start(pulls, SCALED);
  await waiting.untilSettled(github, pulls, QUIET_MS);

  const from = (index) => github.requests.slice(index).filter((request) => isAbout(repo, request));
  const sweeps = [];
  const isFirstOfSweep = (request) =>
    isAbout(repo, request) && isSweep(request) && /\bn1:/.test(request.body.query);
  github.intercept(isFirstOfSweep, (request) => sweeps.push({ request, at: performance.now() }), {
    times: 4,
  });
  await eventually(() => sweeps.length === 4);
  // The first may still belong to the start.
  sweeps.shift();
  const all = from(0);
  const window = all.slice(all.indexOf(sweeps[0].request), all.indexOf(sweeps[2].request));
  // Sweeps follow the clock, while a busy machine falls behind with its glances. Neither may look cheaper for it.
  const pollsByClock = Math.min((sweeps[2].at - sweeps[0].at) / SCALED_POLL_MS, 2 * POLLS_BETWEEN_SCANS);
  const pollsMade = window.filter(({ path }) => path.endsWith('/pulls/1')).length;
  const perPoll =
    waiting.chargeOf(window.filter(isSweep)) / pollsByClock +
    waiting.chargeOf(window.filter((request) => !isSweep(request))) / pollsMade;

  const nudged = github.requests.length;
  await handleOf(pulls[0]).signal('nudge');
  const isOwnRead = ({ operation }) => operation !== 'Sweep' && operation !== 'Glance';
  await eventually(() => from(nudged).some((request) => waiting.isFullRead(request)));
  await sleep(2000);
  const ownRead = waiting.chargeOf(from(nudged).filter(isOwnRead));

  return POLLS_PER_HOUR * (perPoll / count + ownRead / longestSleepFor(count, 1));
}

function isSweep({ operation }) {
  return operation === 'Sweep';
}

function isAbout({ name }, { path, body }) {
  return path.includes(`/${name}/`) || body?.variables?.repo === name;
}

/** The worst case: each change comes just after a glance, and the clock runs until the run reads it. */
async function timesToNotice({ github, createRepo }, { start }) {
  const repo = createRepo();
  const pulls = Array.from({ length: MOST_POLLED_BY_REST + 2 }, () => repo.openPull());
  const checks = pulls.map((pull) => pull.checkRun({ name: 'test', app: 'ci' }));
  // This one stays pending, so that the merge state stays the same and no sweep can notice the change first.
  for (const pull of pulls) pull.checkRun({ name: 'slow', app: 'ci' });
  await start(pulls);
  await waiting.untilSettled(github, pulls, 1000);
  await waiting.nextRequest(github, (request) => isAbout(repo, request) && request.operation === 'Glance');
  await sleep(200);

  const changes = {
    review: (pull) => pull.review({ login: 'ines', state: 'APPROVED' }),
    check: (pull) => checks[pull.number - 1].update({ conclusion: 'success' }),
  };
  const isGlancedAt = (pull) => github.requestsTo(`/${repo.name}/issues/${pull.number}/reactions`).length > 0;
  const groups = {
    'among the first ten': pulls.filter(isGlancedAt),
    'beyond the first ten': pulls.filter((pull) => !isGlancedAt(pull)),
  };
  const cases = Object.entries(groups).flatMap(([where, group]) =>
    Object.entries(changes).map(async ([what, change], index) => {
      const changedAt = performance.now();
      change(group[index]);
      const readAt = await waiting.nextRequest(github, (request) =>
        waiting.isFullRead(request, group[index]),
      );
      const value = (readAt - changedAt) / 1000;
      return { measure: `A ${what} is noticed, ${where}`, value, unit: 's', target: 35 };
    }),
  );
  return Promise.all(cases);
}

/** Four plain requests on every poll, which see less than the watcher does. */
async function costOfPlainPoller({ github, createRepo }) {
  const repo = createRepo();
  const [{ head }] = waiting.openWaiting(repo, 1);
  const headers = { authorization: `Bearer ${github.token}` };
  const polls = 30;
  for (let poll = 0; poll < polls; poll++) {
    for (const path of ['pulls/1', 'pulls/1/reviews', 'issues/1/comments', `commits/${head}/check-runs`]) {
      await (await fetch(`${github.url}/repos/${repo.fullName}/${path}`, { headers })).json();
    }
  }
  return (POLLS_PER_HOUR * waiting.chargeOf(github.requestsTo((request) => isAbout(repo, request)))) / polls;
}
