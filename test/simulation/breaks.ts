import type { Breach } from './oracle.js';

/** A rule of the core, broken by replacing a piece of its compiled code. The simulation must notice. */
export interface Break {
  rule: string;
  /** Under src/core, without its extension. */
  file: string;
  from: string;
  to: string;
  breach: Breach;
}

export const BREAKS: Break[] = [
  {
    rule: 'green needs every review to have landed',
    file: 'run/situation',
    from: "kind === 'landed'",
    to: "kind !== 'wait'",
    breach: 'false green',
  },
  {
    rule: 'a finding stays owed when the head moves',
    file: 'run/reconcile',
    from: "entry.kind === 'review' || entry.outcome?.commit",
    to: 'entry.finding.threadId !== null || entry.outcome',
    breach: 'dropped finding',
  },
  {
    rule: 'an outcome has the same key each time',
    file: 'run/entries',
    from: 'outcomeKey(entry.finding.id,',
    to: 'outcomeKey(entry.finding.id + entry.revision,',
    breach: 'doubled write',
  },
  {
    rule: 'the cap holds',
    file: 'run/situation',
    from: 'ledger.rounds >= capOf',
    to: 'ledger.rounds > capOf',
    breach: 'round past the cap',
  },
  {
    rule: 'a merge waits for what blocks it',
    file: 'run/rules/merging',
    from: 'snapshot.blockers.filter',
    to: '[].filter',
    breach: 'unverified merge',
  },
];
