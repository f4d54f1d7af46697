import { applyReport, applyMembersRead, applyBaseUpdate } from '../../src/core/queues/apply.js';
import { emptyRoster } from '../../src/core/queues/group.js';
import { nextGrants, nextActions } from '../../src/core/queues/plan.js';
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
  const config = { repo, settings, agents: 2, shape };
  const roster = emptyRoster();
  const readMembers = (changes = {}) => {
    pulls = pulls.map((pull) => ({ ...pull, ...changes[pull.number] }));
    applyMembersRead(config, roster, pulls, roster.clock);
  };
  readMembers();
  return {
    ...{ config, roster, readMembers },
    report(number, changes = {}) {
      const usual = { tie: 'started', state: 'waiting', summary: '', needs: [], round: 0, asked: {} };
      applyReport(roster, { ...usual, number, head: `h${number}`, ...changes });
    },
    grant: () =>
      nextGrants(config, roster).map(({ member, turn, ticket }) => {
        member.granted[turn] = ticket;
        return `${turn} ${member.pull.number}`;
      }),
    actions: () => nextActions(config, roster).map(({ kind, member }) => `${kind} ${member.pull.number}`),
    updateFromBase(result) {
      const [{ member, baseUpdate }] = nextActions(config, roster);
      applyBaseUpdate(roster, member, baseUpdate, result);
      return baseUpdate;
    },
    status: () => groupStatusOf(config, roster),
  };
}

export const queueOf = (...pulls) => groupOf({ kind: 'queue', watch: false }, pulls);
export const stackOf = (isNative = false) =>
  groupOf({ kind: 'stack', numbers: [1, 2], trunk: 'main', isNative }, [
    listed(1),
    listed(2, { base: 'b1' }),
  ]);
