import { applyFoundRuns, applyMembersRead } from '../../core/queues/apply.js';
import { isLive, type Member } from '../../core/queues/group.js';
import { applyPoll } from '../../core/queues/polling.js';
import type { Group } from './group.js';
import { ACTIVITY } from './messages.js';

export async function pollMembers(group: Group): Promise<void> {
  const digest = await group.runActivity(ACTIVITY.pollMembers, numbersToRead(group), 'Looking for changes');
  applyPoll(group.config, group.roster, digest);
}

export async function readMembers(group: Group): Promise<void> {
  const { config, roster } = group;
  const askedAt = roster.clock;
  const pulls = await group.runActivity(
    ACTIVITY.listMembers,
    numbersToRead(group),
    'Reading the pull requests',
  );
  applyMembersRead(config, roster, pulls, askedAt);
}

/** Asks Temporal about the members' runs, since a run can end or be replaced without sending a report. */
export async function findRuns(group: Group, members = group.roster.members.filter(hasRun)): Promise<void> {
  if (members.length === 0) return;
  const askedAt = group.roster.clock;
  const numbers = members.map(({ pull }) => pull.number);
  const found = await group.runActivity(ACTIVITY.findRuns, numbers, 'Checking on the runs');
  applyFoundRuns(group.roster, found, group.id, askedAt);
}

function hasRun({ pull, run }: Member): boolean {
  return isLive(run) || (run !== null && pull.state === 'open');
}

function numbersToRead({ config: { shape }, roster }: Group): number[] {
  if (shape.kind === 'stack') return shape.numbers;
  return roster.members.flatMap(({ pull }) => (pull.state === 'open' ? pull.number : []));
}
