import type { Score } from '../core/finding.js';
import type { Settings } from '../core/settings.js';
import type { Reading } from '../core/take-snapshot.js';
import type { RepoEvidence } from '../core/triage/evidence.js';
import { scoreFinding } from '../core/triage/score.js';
import { type PlannedSlice, planSlices } from '../core/triage/slices.js';
import type { PullContext } from '../github/client.js';
import { readRepository } from '../github/repository.js';
import type { Access } from './access.js';
import { checkOf, type CheckResult, type OpenFinding, unsettledIn } from './check.js';
import { openClone, readEvidence } from './evidence.js';

export interface TriageResult extends CheckResult<OpenFinding & Score> {
  slices: PlannedSlice[];
}

const UNREADABLE: Score = { score: 50, tier: 'human', signals: [], overrides: ['togreen could not read it'] };

/** Scores from the text and the repository. No model runs, so every finding is taken as valid. */
export async function triageOf(
  access: Access,
  pull: PullContext,
  reading: Reading,
  settings: Settings,
): Promise<TriageResult> {
  const unsettled = unsettledIn(reading);
  let evidence = new Map<string, RepoEvidence>();
  if (unsettled.length > 0) {
    const clone = await openClone(access, pull, (await readRepository(pull)).cloneUrl);
    evidence = await readEvidence(clone, reading.facts.pull.head, unsettled);
  }
  const scores = new Map(
    unsettled
      .filter(({ warning }) => warning === undefined)
      .map((finding) => [
        finding.id,
        scoreFinding({ finding, evidence: evidence.get(finding.id) ?? null }, settings),
      ]),
  );
  const check = checkOf(reading, settings);
  const findings = check.findings.map((finding) => ({
    ...finding,
    ...(scores.get(finding.id) ?? UNREADABLE),
  }));
  return { ...check, findings, slices: planSlices(findings) };
}
