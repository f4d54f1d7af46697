// How long a pull request with one round takes on a simulated clock, beside the two runs of CI that it needs.
import { importFromTests } from '../scripts/typescript/index.mjs';

const { green } = await importFromTests('core/pull-request.ts');
const { actions } = await importFromTests('support/ci.ts');

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const CI = 10 * MINUTE;
const REVIEW = 3 * MINUTE;
/** Any other step is a few requests to GitHub, and the read that follows them. */
const STEP_TIMES = { assess: 2 * MINUTE, fix: 2 * MINUTE, verify: MINUTE, other: 3 * SECOND };

export default function overlap() {
  // The run starts at each second between two polls, so that the first CI run ends at each too.
  const times = Array.from({ length: 30 }, (_, second) =>
    timeToGreen(green({ reviews: [] }), second * SECOND),
  );
  const slowest = Math.max(...times);
  return [
    { measure: 'From the first push to green, at the slowest', value: slowest / MINUTE, unit: 'min' },
    { measure: 'The same, divided by its two runs of CI', value: slowest / (2 * CI), target: 1.1 },
  ];
}

function timeToGreen(pull, offset) {
  const { facts } = pull;
  const start = facts.readAt;
  facts.pull.pushedAt = start;
  const bodies = ['The last packet can never be reserved.'];
  let reviewAt = Infinity;
  const pass = (ms) => {
    facts.readAt += ms;
    if (facts.readAt >= reviewAt) {
      pull.land(...bodies.splice(0));
      reviewAt = Infinity;
    }
    const runningFor = facts.readAt - facts.pull.pushedAt;
    Object.assign(facts, actions({ test: runningFor >= CI ? 'success' : null }));
  };

  pass(offset);
  for (let step = pull.next(); step.kind !== 'finish'; step = pull.settle()) {
    if (step.kind === 'wait' && step.state !== 'waiting')
      throw new Error(`It stopped: ${step.needs.join(' ')}`);
    if (step.kind === 'wait') {
      pass(step.wakeAt - facts.readAt);
      pull.send({ kind: 'woke' });
      continue;
    }
    pass(STEP_TIMES[step.action] ?? STEP_TIMES.other);
    if (step.action === 'requestReview') reviewAt = facts.readAt + REVIEW;
    const result = pull.perform(step);
    pass(0);
    pull.send({ kind: 'done', result });
  }
  if (pull.status().round !== 1) throw new Error('It did not take one round.');
  return facts.readAt - start;
}
