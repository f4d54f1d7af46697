import type { Assessment, Score, Tier } from '../finding.js';
import type { Settings, TriagePolicy } from '../settings.js';
import { protectedAmong } from './change.js';
import type { RepoEvidence } from './evidence.js';
import { readFinding, type Reading, type ScoreInput } from './reading.js';
import { sumOf } from './tiers.js';

interface Case extends Reading {
  evidence: RepoEvidence | null;
  assessment: Assessment | undefined;
  touchesProtected: boolean;
}

interface Rule {
  reason: string;
  applies: (it: Case) => boolean;
}

const SHARED_FROM = 3;

const SIGNALS: { name: string; points: number; applies: (it: Case) => boolean }[] = [
  { name: 'mechanical', points: 25, applies: (it) => it.mechanical },
  { name: 'exact place and change', points: 20, applies: (it) => it.exact },
  { name: 'small', points: 15, applies: (it) => it.concrete && it.small },
  { name: 'has tests', points: 15, applies: (it) => it.concrete && it.evidence?.hasTests === true },
  { name: 'quotes code', points: 15, applies: (it) => it.quotesCode },
  { name: 'no API change', points: 10, applies: (it) => it.concrete && !it.changesPublicApi },
  { name: 'vague', points: -25, applies: (it) => it.vague },
  { name: 'shared code', points: -20, applies: (it) => (it.evidence?.usedElsewhere ?? 0) >= SHARED_FROM },
  { name: 'changes assertions', points: -20, applies: (it) => it.changesAssertions },
  { name: 'crosses files', points: -15, applies: (it) => it.crossesFiles },
  { name: 'error handling or async', points: -15, applies: (it) => it.changesErrorHandling },
  { name: 'file edited since', points: -10, applies: (it) => it.evidence?.changedSinceComment === true },
];

/** The lowest score of each tier. */
const THRESHOLDS: Record<TriagePolicy, { auto: number; confirm: number }> = {
  standard: { auto: 75, confirm: 40 },
  conservative: { auto: 90, confirm: 55 },
  confirm: { auto: 75, confirm: 40 },
  auto: { auto: 75, confirm: 40 },
};

/** No score makes these fixable. */
const FOR_A_PERSON: Rule[] = [
  { reason: 'its file is deleted or renamed', applies: (it) => it.evidence?.exists === false },
  {
    reason: 'it needs a decision by a person',
    applies: (it) => it.assessment?.classification === 'needs_human_decision',
  },
];

/** The human tier is for ambiguity, never for effort. */
const AT_LEAST_CONFIRM: Rule[] = [
  {
    reason: 'it is a bug or a security risk, so it is at least confirm',
    applies: (it) => isValid(it) && it.harmful,
  },
  { reason: 'it is not vague, so it is at least confirm', applies: (it) => isValid(it) && !it.vague },
];

/** These wait for confirmation under every policy. */
const NEVER_AUTO: Rule[] = [
  { reason: 'its fix alters existing test assertions', applies: (it) => it.changesAssertions },
  { reason: 'its fix alters public API', applies: (it) => it.changesPublicApi },
  { reason: 'its fix touches a protected path', applies: (it) => it.touchesProtected },
];

/** Scores from the text, the suggestion and the repository, or with `change` from the real diff. */
export function scoreFinding(
  input: ScoreInput,
  settings: Pick<Settings, 'triage' | 'protectedPaths'>,
): Score {
  const reading = readFinding(input);
  const it: Case = {
    ...reading,
    evidence: input.evidence,
    assessment: input.assessment,
    touchesProtected: protectedAmong(reading.paths, settings.protectedPaths).length > 0,
  };
  const signals = SIGNALS.filter(({ applies }) => applies(it)).map(({ name, points }) => ({ name, points }));
  const score = Math.min(100, Math.max(0, sumOf(signals)));
  return { score, signals, ...tierOf(score, it, settings.triage) };
}

function tierOf(score: number, it: Case, policy: TriagePolicy): Pick<Score, 'tier' | 'overrides'> {
  const reasons = (rules: Rule[]): string[] =>
    rules.filter(({ applies }) => applies(it)).map(({ reason }) => reason);

  const forAPerson = reasons(FOR_A_PERSON);
  if (forAPerson.length > 0) return { tier: 'human', overrides: forAPerson };

  const earned = earnedTier(score, policy);
  const lifted = earned === 'human' ? reasons(AT_LEAST_CONFIRM).slice(0, 1) : [];
  if (earned === 'human' && lifted.length === 0) return { tier: 'human', overrides: [] };

  const held = [...(policy === 'auto' ? [] : it.farReaching), ...reasons(NEVER_AUTO)];
  if (held.length > 0) return { tier: 'confirm', overrides: [...lifted, ...held] };

  if (policy === 'auto' && earned !== 'auto') {
    return { tier: 'auto', overrides: [...lifted, 'with `triage: auto` it does not wait for confirmation'] };
  }
  if (policy === 'confirm' && earned === 'auto') {
    return { tier: 'confirm', overrides: ['with `triage: confirm` nothing is fixed without asking'] };
  }
  return { tier: earned === 'auto' ? 'auto' : 'confirm', overrides: lifted };
}

function earnedTier(score: number, policy: TriagePolicy): Tier {
  if (score >= THRESHOLDS[policy].auto) return 'auto';
  return score >= THRESHOLDS[policy].confirm ? 'confirm' : 'human';
}

/** A finding is taken as valid until an agent says otherwise. */
function isValid({ assessment }: Case): boolean {
  return assessment === undefined || assessment.classification === 'valid_fix_required';
}
