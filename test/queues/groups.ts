import { absorbReport, absorbSurvey, absorbUptake } from '../../src/core/queues/absorb.js';
import { emptyRoster } from '../../src/core/queues/group.js';
import { nextGrants, nextMoves } from '../../src/core/queues/plan.js';
import { groupStatusOf } from '../../src/core/queues/status.js';
import { DEFAULT_SETTINGS } from '../../src/core/settings.js';

export const repo = { host: 'github.com', owner: 'acme', repo: 'shop' };
export const settings = { ...DEFAULT_SETTINGS, merge: 'squash' };

export function listed(number, changes = {}) {
  return {
    ...{
      number,
      title: 'Change',
      url: '',
      state: 'open',
      head: `h${number}`,
      branch: `b${number}`,
      base: 'main',
    },
    ...{ endedParent: null, mergeCommit: null, isFork: false, isConflicting: false, refusal: null },
    ...{ hasQueueLabel: true, hasHumanLabel: false, ...changes },
  };
}

function groupOf(shape, pulls) {
  const charter = { repo, settings, agents: 2, shape };
  const roster = emptyRoster();
  const survey = (changes = {}) => {
    pulls = pulls.map((pull) => ({ ...pull, ...changes[pull.number] }));
    absorbSurvey(charter, roster, pulls, roster.clock);
  };
  survey();
  return {
    ...{ charter, roster, survey },
    report(number, changes = {}) {
      const usual = { tie: 'started', state: 'waiting', summary: '', needs: [], round: 0, asked: {} };
      absorbReport(roster, { ...usual, number, head: `h${number}`, ...changes });
    },
    grant: () =>
      nextGrants(charter, roster).map(({ member, turn, ticket }) => {
        member.granted[turn] = ticket;
        return `${turn} ${member.pull.number}`;
      }),
    moves: () => nextMoves(charter, roster).map(({ kind, member }) => `${kind} ${member.pull.number}`),
    takeUp(result) {
      const [{ member, uptake }] = nextMoves(charter, roster);
      absorbUptake(roster, member, uptake, result);
      return uptake;
    },
    status: () => groupStatusOf(charter, roster),
  };
}

export const queueOf = (...pulls) => groupOf({ kind: 'queue', watch: false }, pulls);
export const stackOf = (isNative = false) =>
  groupOf({ kind: 'stack', numbers: [1, 2], trunk: 'main', isNative }, [
    listed(1),
    listed(2, { base: 'b1' }),
  ]);
