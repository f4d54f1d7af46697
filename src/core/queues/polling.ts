import { type GroupConfig, isLive, isRebaseOverdue, isStale, type Member, type Roster } from './group.js';

/** A poll shows neither conflicts nor an author's access, so the members are read in full at least this often. */
const POLLS_BETWEEN_READS = 30;
/** The first read after a change may not show it yet, or may find mergeability unknown. */
const READS_AFTER_CHANGE = 2;

/** Records a poll, and works out whether a full read should follow. A poll is free, but a read costs GraphQL points. */
export function applyPoll(config: GroupConfig, roster: Roster, digest: string): void {
  const quietPolls = digest === roster.glance?.digest ? roster.glance.quietPolls + 1 : 0;
  roster.glance = { digest, quietPolls };
  roster.wantsRead ||=
    quietPolls < READS_AFTER_CHANGE ||
    quietPolls % POLLS_BETWEEN_READS === 0 ||
    roster.members.some((member) => expectsNewHead(config, member));
}

export function isReadDue(roster: Roster): boolean {
  return roster.wantsRead || isStale(roster);
}

function expectsNewHead({ settings }: GroupConfig, member: Member): boolean {
  const { pull, run, awaitsRebase } = member;
  if (awaitsRebase) return !isRebaseOverdue(member, settings.wait);
  return pull.state === 'open' && isLive(run) && (run?.head ?? pull.head) !== pull.head;
}
