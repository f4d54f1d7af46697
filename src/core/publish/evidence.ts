import { placeOf } from '../pull/finding.js';
import { quoteCode, quoteLine } from '../quote.js';
import { listed, shortSha, unique } from '../words.js';
import { type ChangeDescription, type Citation, RISK_LEVELS } from './change-description.js';
import { covers } from './citations.js';
import { bullets, paragraphs, table } from './markdown.js';
import type { Proposal, ProposedFile } from './proposal.js';

const LONGEST_TABLE = 10_000;
const LONGEST_LIST = 4000;
const MISSING = 'Missing: nobody has assessed this.';

/** Lists the evidence that a ready pull request needs and this one lacks. The citations must be checked already. */
export function missingEvidence({ files }: Proposal, described: ChangeDescription | null): string[] {
  const { criteria = [], risks = [], unhappyPaths = null, untested = null } = described ?? {};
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

export function evidenceOf({ head, files }: Proposal, described: ChangeDescription | null): string {
  const { criteria = [], unhappyPaths = null, untested = null } = described ?? {};
  const withoutTest = criteria.filter(({ tested }) => tested.length === 0);
  const criterionRows = criteria.map(({ criterion, met, tested }) => [
    quoteLine(criterion),
    placesOf(met) || '**Not found in the diff**',
    placesOf(tested) || 'No test',
  ]);
  return paragraphs([
    '## Evidence',
    described
      ? `An agent's reading of ${shortSha(head)}. The places in the tables are checked to exist; what is said of them is not.`
      : `From the diff of ${shortSha(head)} alone: no agent has read it.`,
    '### Acceptance criteria',
    criteria.length === 0
      ? MISSING
      : table(['Criterion', 'Met in', 'Tested in'], criterionRows, LONGEST_TABLE),
    '### Risk per file',
    table(['File', 'Change', 'Risk'], riskRows(files, described), LONGEST_TABLE),
    '### Unhappy paths',
    listOf(unhappyPaths),
    '### Untested risks',
    listOf(untested && [...withoutTest.map(({ criterion }) => `No test for: ${criterion}`), ...untested]),
  ]);
}

/** The riskiest files come first, since a table that is too long is cut at the end. */
function riskRows(files: ProposedFile[], described: ChangeDescription | null): string[][] {
  const narrowestFirst = (described?.risks ?? []).toSorted((a, b) => b.path.length - a.path.length);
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

function placesOf(places: Citation[]): string {
  return listed(unique(places.map((place) => quoteCode(placeOf(place)))));
}

function listOf(items: string[] | null): string {
  if (items === null) return MISSING;
  return (
    bullets(
      items.map((item) => quoteLine(item, 500)),
      LONGEST_LIST,
    ) || 'The agent found none.'
  );
}
