import { absorbFoundRuns, absorbSurvey } from '../../core/queues/absorb.js';
import { isLive, type Member } from '../../core/queues/group.js';
import { absorbGlance } from '../../core/queues/polling.js';
import type { Group } from './group.js';

export async function glance(group: Group): Promise<void> {
  const digest = await group.call('glanceAtMembers', numbersToRead(group), 'Looking for changes');
  absorbGlance(group.charter, group.roster, digest);
}

export async function survey(group: Group): Promise<void> {
  const { charter, roster } = group;
  const askedAt = roster.clock;
  const pulls = await group.call('listMembers', numbersToRead(group), 'Reading the pull requests');
  absorbSurvey(charter, roster, pulls, askedAt);
}

/** By default those whose run may have ended, or been replaced, without a word. */
export async function findRuns(group: Group, members = group.roster.members.filter(hasRun)): Promise<void> {
  if (members.length === 0) return;
  const askedAt = group.roster.clock;
  const numbers = members.map(({ pull }) => pull.number);
  const found = await group.call('findRuns', numbers, 'Checking on the runs');
  absorbFoundRuns(group.roster, found, group.id, askedAt);
}

function hasRun({ pull, run }: Member): boolean {
  return isLive(run) || (run !== null && pull.state === 'open');
}

function numbersToRead({ charter: { shape }, roster }: Group): number[] {
  if (shape.kind === 'stack') return shape.numbers;
  return roster.members.flatMap(({ pull }) => (pull.state === 'open' ? pull.number : []));
}
