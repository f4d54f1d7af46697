import { type Charter, isLive, isRebaseOverdue, isStale, type Member, type Roster } from './group.js';

/** A glance shows neither conflicts nor an author's access, so a read still comes this often. */
const POLLS_BETWEEN_READS = 30;
/** The first read after a change may lag behind it, or find mergeability unknown. */
const READS_AFTER_CHANGE = 2;

/** A glance is free and a read is not, so each poll glances, and decides here whether a read follows. */
export function absorbGlance(charter: Charter, roster: Roster, digest: string): void {
  const quietPolls = digest === roster.glance?.digest ? roster.glance.quietPolls + 1 : 0;
  roster.glance = { digest, quietPolls };
  roster.wantsRead ||=
    quietPolls < READS_AFTER_CHANGE ||
    quietPolls % POLLS_BETWEEN_READS === 0 ||
    roster.members.some((member) => expectsNewHead(charter, member));
}

export function isReadDue(roster: Roster): boolean {
  return roster.wantsRead || isStale(roster);
}

function expectsNewHead({ settings }: Charter, member: Member): boolean {
  const { pull, run, awaitsRebase } = member;
  if (awaitsRebase) return !isRebaseOverdue(member, settings.wait);
  return pull.state === 'open' && isLive(run) && (run?.head ?? pull.head) !== pull.head;
}
