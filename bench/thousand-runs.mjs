// Many runs that wait on one token, at default settings. BENCH_RUNS and BENCH_REPOSITORIES say how many, and where.
//
// Starting them all within minutes is not waiting, so the hourly allowance is lifted until they have settled.
// The secondary limits are checked throughout.
import { createHmac, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { homeOf } from '../dist/config/home.js';
import { readState } from '../dist/temporal/embedded/state.js';
import * as waiting from './support/waiting.mjs';
import { CLI, eventually, inWorld } from './support/world.mjs';

const RUNS = Number(process.env.BENCH_RUNS ?? 1000);
const REPOSITORIES = Number(process.env.BENCH_REPOSITORIES ?? 5);
const MINUTE = 60_000;
const WEBHOOKS = 60;
const HOURS_PER_WEEK = 168;

export default () =>
  inWorld({ reviewers: [], wait: waiting.DEFAULT_WAITS }, (world) =>
    waiting.withRuns(world, async (runs) => {
      const { github } = world;
      const arrivals = [];
      const note = ({ api, operation }) => arrivals.push({ api, operation, at: performance.now() });
      github.intercept(() => true, note, { times: Infinity });
      const [{ pid }] = Object.values((await readState(homeOf(world.env))).workers);

      github.setRateLimit({ remaining: 1_000_000 });
      const groups = Array.from({ length: REPOSITORIES }, () =>
        waiting.openWaiting(world.createRepo(), Math.ceil(RUNS / REPOSITORIES)),
      );
      const pulls = groups.flat();
      await Promise.all(groups.map((group) => runs.start(group)));
      await waiting.untilSettled(github, pulls, 3000);
      github.setRateLimit({ remaining: 5000, limit: 5000 });

      const rows = [
        ...(await aMinuteOfWaiting(github, pid)),
        ...(await webhookDelays(world, pulls)),
        { measure: 'Worker memory', value: (await usageOf(pid)).megabytes, unit: 'MB', target: 1000 },
        ...busiestMinutes(arrivals),
        {
          measure: 'Refused requests',
          value: github.requestsTo(({ status }) => status >= 400).length,
          target: 0,
        },
      ].map((row) => ({
        ...row,
        measure: `${pulls.length} runs in ${REPOSITORIES} repositories: ${row.measure}`,
      }));
      return [...rows, ...(await historyOfAWeek(github, runs, pulls[0]))];
    }),
  );

/** Two polls. The first usually holds the sweep that follows a start, which otherwise comes once in fifteen. */
async function aMinuteOfWaiting(github, pid) {
  const [before, seen] = [await usageOf(pid), github.requests.length];
  await sleep(MINUTE);
  const after = await usageOf(pid);
  const perHour = (api) =>
    60 * waiting.chargeOf(github.requests.slice(seen).filter((each) => each.api === api));
  return [
    {
      measure: 'Worker CPU',
      value: (100 * (after.cpuMs - before.cpuMs)) / MINUTE,
      unit: '% of a core',
      target: 10,
    },
    { measure: 'GraphQL points per hour', value: perHour('graphql'), target: 4500 },
    { measure: 'Charged REST requests per hour', value: perHour('rest'), target: 4500 },
  ];
}

/** On Linux, `ps` counts whole seconds. */
async function usageOf(pid) {
  const { stdout } = await execa('ps', ['-o', 'rss=,time=', '-p', String(pid)]);
  const [kilobytes, time] = stdout.trim().split(/\s+/);
  const seconds = time.split(':').reduce((sum, part) => 60 * sum + Number(part), 0);
  return { megabytes: (Number(kilobytes) * 1024) / 1e6, cpuMs: 1000 * seconds };
}

async function webhookDelays({ github, env }, pulls) {
  const secret = randomUUID();
  const server = execa(process.execPath, [CLI, 'serve', '--port', '0'], {
    ...{ env: { ...env, TOGREEN_WEBHOOK_SECRET: secret }, extendEnv: false, reject: false },
  });
  try {
    const [url] = /http:\/\/[\d.:]+\d/.exec(String(await once(server.stdout, 'data')));
    await fetch(`${url}/healthz`);
    const step = Math.ceil(pulls.length / WEBHOOKS);
    const delays = [];
    for (const pull of pulls.filter((_, index) => index % step === 0)) {
      const read = waiting.nextRequest(github, (request) => waiting.isFullRead(request, pull));
      const sentAt = performance.now();
      await deliver(url, secret, pull);
      delays.push(((await read) - sentAt) / 1000);
      await sleep(200);
    }
    const rank = (share) =>
      delays.toSorted((one, other) => one - other)[Math.ceil(share * delays.length) - 1];
    return [
      { measure: 'Webhook to first GitHub read, median', value: rank(0.5), unit: 's', target: 0.3 },
      { measure: 'Webhook to first GitHub read, 95th percentile', value: rank(0.95), unit: 's', target: 1 },
    ];
  } finally {
    server.kill();
    await server;
  }
}

async function deliver(url, secret, { repo, number }) {
  const body = JSON.stringify({ repository: { full_name: repo.fullName }, pull_request: { number } });
  const headers = {
    'content-type': 'application/json',
    'x-github-event': 'pull_request_review',
    'x-github-delivery': randomUUID(),
    'x-hub-signature-256': `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`,
  };
  const response = await fetch(`${url}/webhooks/github`, { method: 'POST', headers, body });
  if (!response.ok) throw new Error(`The webhook was refused: ${await response.text()}`);
}

function busiestMinutes(arrivals) {
  const peak = (belongs) => {
    const times = arrivals.filter(belongs).map(({ at }) => at);
    let first = 0;
    return times.reduce((most, at, index) => {
      while (times[first] <= at - MINUTE) first++;
      return Math.max(most, index - first + 1);
    }, 0);
  };
  const endpoints = new Set(arrivals.filter(({ api }) => api === 'rest').map(({ operation }) => operation));
  const rest = [...endpoints].map((endpoint) => peak(({ operation }) => operation === endpoint));
  return [
    { measure: 'Most requests in a minute to one REST endpoint', value: Math.max(...rest), target: 900 },
    {
      measure: 'Most requests in a minute to GraphQL',
      value: peak(({ api }) => api === 'graphql'),
      target: 2000,
    },
  ];
}

/** A run's own timer fires hourly at most. A nudge stands in for each, and writes more events than a timer does. */
async function historyOfAWeek(github, { handleOf }, pull) {
  const handle = handleOf(pull);
  const longest = { events: 0, bytes: 0 };
  for (let hour = 0; hour < HOURS_PER_WEEK; hour++) {
    const read = waiting.nextRequest(github, (request) => waiting.isFullRead(request, pull));
    await handle.signal('nudge', { quiet: true });
    await read;
    const { historyLength, historySize } = await eventually(
      () => handle.describe(),
      ({ raw }) => raw.pendingActivities.length === 0,
    );
    longest.events = Math.max(longest.events, historyLength);
    longest.bytes = Math.max(longest.bytes, historySize);
  }
  return [
    {
      measure: 'Longest history of a run that waits a week',
      value: longest.events,
      unit: 'events',
      target: 1100,
    },
    { measure: 'Largest history of a run that waits a week', value: longest.bytes / 1000, unit: 'kB' },
  ];
}
