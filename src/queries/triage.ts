import type { Score } from '../core/pull/finding.js';
import type { Settings } from '../core/settings.js';
import type { PullReading } from '../core/pull/take-snapshot.js';
import type { RepoEvidence } from '../core/triage/evidence.js';
import { scoreFinding } from '../core/triage/score.js';
import { type PlannedSlice, planSlices } from '../core/triage/slices.js';
import { againIfDamaged } from '../git/damage.js';
import type { PullContext } from '../github/client.js';
import { readRepository } from '../github/repository.js';
import type { Access } from '../github/auth/access.js';
import { checkOf, type CheckResult, type OpenFinding, unsettledIn } from './check.js';
import { openClone, readEvidence } from './evidence.js';

/** The result of `togreen triage`: that of `check`, with a score for each finding and the planned commits. */
export interface TriageResult extends CheckResult<OpenFinding & Score> {
  slices: PlannedSlice[];
}

const UNREADABLE: Score = { score: 50, tier: 'human', signals: [], overrides: ['togreen could not read it'] };

/** Scores each finding from its text and the repository. No agent runs, so every finding is assumed to be valid. */
export async function triageOf(
  access: Access,
  pull: PullContext,
  reading: PullReading,
  settings: Settings,
  onProgress?: (line: string) => void,
): Promise<TriageResult> {
  const unsettled = unsettledIn(reading);
  let evidence = new Map<string, RepoEvidence>();
  if (unsettled.length > 0) {
    const { cloneUrl } = await readRepository(pull);
    evidence = await againIfDamaged(async () =>
      readEvidence(await openClone(access, pull, cloneUrl, onProgress), reading.facts.pull.head, unsettled),
    );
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
