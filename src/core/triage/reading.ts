import type { Assessment, Finding } from '../finding.js';
import { describeReplacement, pathsOf, type Change, type FileChange } from './change.js';
import type { RepoEvidence } from './evidence.js';
import { isPublic, languageOf } from './languages.js';
import { outline } from './outline.js';
import { isTestPath } from './paths.js';
import { readRemark, type Remark } from './remark.js';
import * as wording from './wording.js';

export interface ScoreInput {
  finding: Pick<Finding, 'body' | 'path' | 'line' | 'origin' | 'suggestion'>;
  evidence: RepoEvidence | null;
  assessment?: Assessment;
  /** The real diff, once there is one. */
  change?: Change;
}

/** How far a fix reaches: measured on a diff or a suggestion, or else estimated from the words. */
interface Reach {
  paths: string[];
  small: boolean;
  crossesFiles: boolean;
  changesAssertions: boolean;
  changesPublicApi: boolean;
  changesErrorHandling: boolean;
}

/** What the text, the repository and the diff say about a finding, before any of it is weighed. */
export interface Reading extends Reach {
  mechanical: boolean;
  vague: boolean;
  exact: boolean;
  quotesCode: boolean;
  /** There is a change to judge. */
  concrete: boolean;
  harmful: boolean;
  /** The reasons why its words keep it from being fixed without asking. */
  farReaching: string[];
}

const SMALL_LINES = 10;

export function readFinding(input: ScoreInput): Reading {
  const { finding, assessment, change } = input;
  const remark = readRemark(finding.body);
  const { prose, spans, blocks } = remark;
  const vague = wording.VAGUE.test(prose);
  const renames = wording.RENAME.test(prose);
  const renamesExport = renames && (wording.EXPORTED.test(prose) || flagsExport(input));
  const mechanical =
    wording.MECHANICAL.test(prose) ||
    (spans.includes('await') && /\b(?:missing|add|forgot|needs|without)\b/i.test(prose)) ||
    (renames && !renamesExport && (!vague || wording.REPLACEMENT.test(prose)));
  const saysHow = finding.suggestion !== null || mechanical || namesChange(remark, vague);
  const farReaching = wording.FAR_REACHING.filter(([words]) => words.test(prose)).map(([, reason]) => reason);
  // A name in backticks points at code. It quotes the code only as part of a change.
  const quotes = spans.some((span) => saysHow || !/^[\w$./-]+(?:\(\))?$/.test(span));
  return {
    ...(change ? measure(change) : estimate(input, prose, renamesExport)),
    mechanical,
    vague,
    exact: saysHow && finding.path !== null && (finding.line ?? finding.origin.line) !== null,
    quotesCode: finding.suggestion !== null || blocks.length > 0 || quotes,
    concrete: saysHow || change !== undefined || (!vague && Boolean(assessment?.approach)),
    harmful: assessment?.nature ? assessment.nature !== 'other' : wording.HARM.test(prose),
    farReaching: renamesExport ? [...farReaching, wording.RENAMES_EXPORT] : farReaching,
  };
}

function namesChange({ prose, spans, blocks }: Remark, vague: boolean): boolean {
  if (blocks.some((language) => language !== '') || wording.REPLACEMENT.test(prose)) return true;
  return !vague && (wording.PLAIN_ORDER.test(prose) || (spans.length > 0 && wording.ORDER.test(prose)));
}

function flagsExport({ finding, evidence }: ScoreInput): boolean {
  const language = languageOf(finding.path ?? '');
  if (!language || !evidence) return false;
  return outline(evidence.lines, evidence.heading).some((line) => isPublic(line, language));
}

function measure(change: Change): Reach {
  const counted = change.files.filter((file) => !onlyAddsTests(file));
  const isSmall = ({ kind, added, removed }: FileChange): boolean =>
    kind === 'text' && Math.max(added, removed) <= SMALL_LINES;
  return {
    paths: pathsOf(change),
    small: counted.length <= 1 && counted.every(isSmall),
    crossesFiles: counted.length > 1,
    changesAssertions: change.changesAssertions || change.weakensTests,
    changesPublicApi: change.changesPublicApi,
    changesErrorHandling: change.changesErrorHandling || change.changesAsync,
  };
}

/** A new test may also replace one line, which is the import that it extends. */
function onlyAddsTests(file: FileChange): boolean {
  return file.isTest && !file.changesAssertions && !file.weakensTests && file.removed <= 1;
}

function estimate(
  { finding, evidence, assessment }: ScoreInput,
  prose: string,
  renamesExport: boolean,
): Reach {
  const { path, suggestion } = finding;
  const others = (assessment?.files ?? []).filter((other) => other !== path);
  const paths = path === null ? others : [path, ...others];
  const crossesFiles =
    wording.OTHER_FILES.test(prose) || paths.filter((each) => !isTestPath(each)).length > 1;
  if (path !== null && suggestion !== null) {
    const after = suggestion === '' ? [] : suggestion.replace(/\r?\n$/, '').split(/\r?\n/);
    const replaced = { path, heading: evidence?.heading ?? '', before: evidence?.lines ?? [], after };
    const reach = measure(describeReplacement(replaced));
    return { ...reach, paths, crossesFiles, small: reach.small && !crossesFiles };
  }
  return {
    paths,
    small: paths.length > 0 && !crossesFiles && !wording.RESTRUCTURE.test(prose),
    crossesFiles,
    changesAssertions: wording.ASSERTIONS.test(prose),
    changesPublicApi:
      renamesExport || (wording.SIGNATURE.test(prose) && (!evidence || flagsExport({ finding, evidence }))),
    changesErrorHandling: wording.ERROR_HANDLING.test(prose),
  };
}
