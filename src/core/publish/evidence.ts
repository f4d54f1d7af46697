import { placeOf } from '../finding.js';
import { quoteCode, quoteLine } from '../texts/quote.js';
import { listed, shortSha, unique } from '../words.js';
import { type Account, type Place, RISK_LEVELS } from './account.js';
import { covers } from './citations.js';
import { bullets, paragraphs, table } from './markdown.js';
import type { Proposal, ProposedFile } from './proposal.js';

const TABLE = 10_000;
const LIST = 4000;
const MISSING = 'Missing: nobody has assessed this.';

/** What a ready pull request must record and this one does not. The account's citations are checked already. */
export function missingEvidence({ files }: Proposal, account: Account | null): string[] {
  const { criteria = [], risks = [], unhappyPaths = null, untested = null } = account ?? {};
  const unmet = criteria
    .filter(({ met }) => met.length === 0)
    .map(({ criterion }) => `"${quoteLine(criterion, 80)}"`);
  const unrated = files.filter(({ path }) => !risks.some((risk) => covers(risk.path, path)));
  return [
    criteria.length === 0 && 'where the acceptance criteria are met and tested',
    unmet.length > 0 && `where the diff meets ${listed(unmet, 3)}`,
    unrated.length > 0 &&
      `the risk of ${listed(
        unrated.map(({ path }) => quoteCode(path)),
        3,
      )}`,
    unhappyPaths === null && 'the unhappy paths',
    untested === null && 'the untested risks',
  ].filter((gap) => gap !== false);
}

export function evidenceOf({ head, files }: Proposal, account: Account | null): string {
  const { criteria = [], unhappyPaths = null, untested = null } = account ?? {};
  const withoutTest = criteria.filter(({ tested }) => tested.length === 0);
  const criterionRows = criteria.map(({ criterion, met, tested }) => [
    quoteLine(criterion),
    placesOf(met) || '**Not found in the diff**',
    placesOf(tested) || 'No test',
  ]);
  return paragraphs([
    '## Evidence',
    account
      ? `An agent's reading of ${shortSha(head)}. The places in the tables are checked to exist; what is said of them is not.`
      : `From the diff of ${shortSha(head)} alone: no agent has read it.`,
    '### Acceptance criteria',
    criteria.length === 0 ? MISSING : table(['Criterion', 'Met in', 'Tested in'], criterionRows, TABLE),
    '### Risk per file',
    table(['File', 'Change', 'Risk'], riskRows(files, account), TABLE),
    '### Unhappy paths',
    listOf(unhappyPaths),
    '### Untested risks',
    listOf(untested && [...withoutTest.map(({ criterion }) => `No test for: ${criterion}`), ...untested]),
  ]);
}

/** The riskiest come first, since a long table loses its end. */
function riskRows(files: ProposedFile[], account: Account | null): string[][] {
  const narrowestFirst = (account?.risks ?? []).toSorted((a, b) => b.path.length - a.path.length);
  const rated = files.map((file) => {
    const risk = narrowestFirst.find(({ path }) => covers(path, file.path));
    return { file, risk, rank: risk ? RISK_LEVELS.indexOf(risk.level) : -1 };
  });
  return rated
    .toSorted((a, b) => a.rank - b.rank)
    .map(({ file: { path, status, kind, added, removed }, risk }) => [
      quoteCode(path),
      `${status}, ${kind === 'text' ? `+${added} −${removed}` : kind}`,
      risk ? `${risk.level}: ${quoteLine(risk.reason)}` : 'Not assessed',
    ]);
}

function placesOf(places: Place[]): string {
  return listed(unique(places.map((place) => quoteCode(placeOf(place)))));
}

function listOf(items: string[] | null): string {
  if (items === null) return MISSING;
  return (
    bullets(
      items.map((item) => quoteLine(item, 500)),
      LIST,
    ) || 'The agent found none.'
  );
}
