import { type Disposition, placeOf, TIERS } from '../finding.js';
import { keyOf } from '../hash.js';
import { type Posting, type Reported, withMarker } from '../record/marker.js';
import { isOpen, sliceOf, tierOf } from '../run/entries.js';
import { capOf, type Entry, type Ledger, roundOf } from '../run/ledger.js';
import { owesResolution, type Situation } from '../run/situation.js';
import { counted, listed, shorten, shortSha } from '../words.js';
import { quoteCode, quoteLine } from './quote.js';
import { outcomeSentence, recordedOf } from './reply.js';

const MOST_LINES = 30;

/** @param told the findings whose outcome no report holds yet */
export function roundReport(situation: Situation, told: Entry[]): Posting {
  const { ledger } = situation;
  const { round } = ledger;
  const having = (...dispositions: Disposition[]): string[] =>
    told.filter(({ outcome }) => outcome && dispositions.includes(outcome.disposition)).map(findingLine);
  const awaited = situation.entries
    .filter(({ finding }) => sliceOf(ledger, finding.id)?.approval === 'awaited')
    .map((entry) => `${findingName(entry)}: its fix waits for approval, as \`${entry.finding.id}\`.`);
  const text = [
    heading(situation),
    [
      '| | |',
      '| --- | --- |',
      ...facts(situation, told).map(([name, value]) => `| ${name} | ${value.replaceAll('|', '\\|')} |`),
    ].join('\n'),
    section(
      'Commits',
      round.commits.slice(0, MOST_LINES).map(({ sha, subject }) => `${shortSha(sha)} ${quoteLine(subject)}`),
    ),
    section('Fixed', having('fixed')),
    section('Filed as issues', having('deferred')),
    section('Declined', having('rejected')),
    section('Needed no change', having('answered', 'resolved_with_evidence', 'resolved_by_reviewer')),
    section('Waits for a person', [...having('left_open'), ...awaited.slice(0, MOST_LINES)]),
    section('Notes', notes(situation)),
  ];
  const findings = told.flatMap(reportedOf);
  const commits = round.commits.map(({ sha }) => sha);
  const key = keyOf('report', ledger.rounds, ...commits, ...told.map(({ outcome }) => outcome?.key));
  const { rounds, trivialRounds } = ledger;
  const { costUsd } = round;
  const marker = { kind: 'report', key, rounds, trivialRounds, costUsd, commits, findings } as const;
  return withMarker(text.filter(Boolean).join('\n\n'), marker);
}

export function overrideRemark({ overrides }: Ledger): string {
  return overrides.map(({ from, round }) => ` (cap=${from} overridden by user on round ${round})`).join('');
}

export function section(title: string, lines: string[]): string {
  return lines.length === 0 ? '' : `**${title}**\n${lines.map((line) => `- ${line}`).join('\n')}`;
}

export function findingName({ kind, finding }: Entry): string {
  if (kind !== 'review') return quoteLine(finding.title, 100);
  const place = `[${quoteCode(placeOf(finding))}](${finding.url})`;
  // Nothing else on the pull request says which hidden finding is meant.
  return finding.hidden ? `${place} "${quoteLine(finding.title, 80)}" (no thread)` : place;
}

function findingLine(entry: Entry): string {
  return `${findingName(entry)}: ${entry.outcome ? shorten(outcomeSentence(entry.outcome, 240), 400) : ''}`;
}

function heading({ ledger, settings }: Situation): string {
  const cap = capOf(ledger, settings);
  const title = ledger.round.counts
    ? `round ${roundOf(ledger)}/${cap}`
    : `no fix pushed, ${ledger.rounds}/${cap} rounds used`;
  return `### togreen: ${title}${overrideRemark(ledger)}`;
}

function facts(situation: Situation, told: Entry[]): [string, string][] {
  const { ledger, settings, ci, head } = situation;
  const { answers, costUsd } = ledger.round;
  const findings = told.filter(({ kind }) => kind === 'review');
  const tiers = TIERS.map((tier) => `${findings.filter((entry) => tierOf(entry) === tier).length} ${tier}`);
  const threads = findings.filter(({ finding }) => finding.threadId !== null);
  const resolved = threads.filter(({ thread }) => thread === 'resolved');
  const refused = threads.filter(({ thread }) => typeof thread === 'object');
  const before = answers && answers.head !== head.sha ? `${answers.ci} on ${shortSha(answers.head)}; ` : '';
  const now = ci.state === 'pending' ? 'pending' : ci.detail;
  const unproven = threads.filter((entry) => owesResolution(entry, settings) && !isOpen(entry)).length;
  const left = threads.length - resolved.length - refused.length;
  return [
    ['CI', quoteLine(`${before}${now} on ${shortSha(head.sha)}`, 600)],
    ['Findings', `${findings.length} (${tiers.join(', ')})`],
    [
      'Threads',
      `${resolved.length} resolved, ${refused.length} could not be resolved, ${left} left open` +
        (unproven > 0 ? ` (${unproven} until CI passes)` : ''),
    ],
    ['Review requested', reviewRequested(situation)],
    ...(costUsd > 0 ? [['Cost', `$${costUsd.toFixed(2)}`] satisfies [string, string]] : []),
  ];
}

function reviewRequested({ ledger, reviews, head, limit }: Situation): string {
  if (ledger.round.commits.length === 0) return 'no (nothing was pushed)';
  if (reviews.length === 0) return 'no (no reviewer is configured)';
  if (limit) return limit === 'cap' ? 'no (cap reached)' : 'no (budget spent)';
  const watches = reviews.map(({ reviewer }) => head.reviews[reviewer.bot]);
  if (watches.some((watch) => watch?.requestFailed !== undefined)) return 'manual';
  const unasked = reviews
    .filter((_review, index) => !watches[index]?.asks)
    .map(({ reviewer }) => reviewer.name);
  return unasked.length > 0 ? `yes (${listed(unasked)} started without a request)` : 'yes';
}

function notes({ ledger, settings, entries }: Situation): string[] {
  const refusals = entries.flatMap(({ thread, outcome, reportedKey }) =>
    typeof thread === 'object' && outcome?.key !== reportedKey
      ? [`A thread could not be resolved: ${thread.refused}`]
      : [],
  );
  const isTrivia = ledger.round.counts && ledger.trivialRounds >= settings.nitRounds;
  return [
    ...ledger.round.remarks,
    ...new Set(refusals),
    ...(isTrivia ? [`The last ${counted(ledger.trivialRounds, 'round')} fixed only trivia.`] : []),
  ].map((note) => quoteLine(note, 400));
}

function reportedOf(entry: Entry): Reported[] {
  const { kind, finding, outcome } = entry;
  if (kind !== 'review' || !outcome) return [];
  const { bot, path, line, fingerprint } = finding;
  return [{ ...recordedOf(entry, outcome), bot, path: path && shorten(path, 200), line, fingerprint }];
}
