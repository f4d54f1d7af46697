import type { Assessment, Finding } from '../pull/finding.js';
import { describeReplacement, pathsOf, type Change, type FileChange } from './change.js';
import type { RepoEvidence } from './evidence.js';
import { isPublic, languageOf } from './languages.js';
import { outline } from './outline.js';
import { isTestPath } from './paths.js';
import { splitCommentText, type CommentText } from './comment-text.js';
import * as wording from './wording.js';

export interface ScoreInput {
  finding: Pick<Finding, 'body' | 'path' | 'line' | 'origin' | 'suggestion'>;
  evidence: RepoEvidence | null;
  assessment?: Assessment;
  /** The diff of the fix, once one has been made. */
  change?: Change;
}

/** How much a fix changes. It is measured on a diff or a suggestion, or else estimated from the comment. */
interface FixExtent {
  paths: string[];
  small: boolean;
  crossesFiles: boolean;
  changesAssertions: boolean;
  changesPublicApi: boolean;
  changesErrorHandling: boolean;
}

/** The facts about a finding that its score is computed from. */
export interface FindingFeatures extends FixExtent {
  /** The comment asks for a routine edit, such as fixing a typo or adding a null check. */
  mechanical: boolean;
  vague: boolean;
  /** The finding gives a file and a line, and says what to write there. */
  exact: boolean;
  quotesCode: boolean;
  /** A diff, a suggestion, an instruction or an assessment says what the fix is, so its size can be judged. */
  concrete: boolean;
  /** The finding is about a bug or a security risk. */
  harmful: boolean;
  /** Why the wording of the comment makes its fix need approval. */
  reasonsToAsk: string[];
}

const SMALL_LINES = 10;

export function featuresOf(input: ScoreInput): FindingFeatures {
  const { finding, assessment, change } = input;
  const text = splitCommentText(finding.body);
  const { prose, spans, blocks } = text;
  const vague = wording.VAGUE.test(prose);
  const renames = wording.RENAME.test(prose);
  const renamesExport = renames && (wording.EXPORTED.test(prose) || pointsAtExport(input));
  const mechanical =
    wording.MECHANICAL.test(prose) ||
    (spans.includes('await') && /\b(?:missing|add|forgot|needs|without)\b/i.test(prose)) ||
    (renames && !renamesExport && (!vague || wording.REPLACEMENT.test(prose)));
  const saysHow = finding.suggestion !== null || mechanical || namesChange(text, vague);
  const reasonsToAsk = wording.NEEDS_APPROVAL.filter(([words]) => words.test(prose)).map(
    ([, reason]) => reason,
  );
  // A bare name in backticks only points at code. It counts as quoted code if the comment also says what to change.
  const quotes = spans.some((span) => saysHow || !/^[\w$./-]+(?:\(\))?$/.test(span));
  return {
    ...(change ? extentOfChange(change) : estimateExtent(input, prose, renamesExport)),
    mechanical,
    vague,
    exact: saysHow && finding.path !== null && (finding.line ?? finding.origin.line) !== null,
    quotesCode: finding.suggestion !== null || blocks.length > 0 || quotes,
    concrete: saysHow || change !== undefined || (!vague && Boolean(assessment?.approach)),
    harmful: assessment?.nature ? assessment.nature !== 'other' : wording.BUG_OR_SECURITY.test(prose),
    reasonsToAsk: renamesExport ? [...reasonsToAsk, wording.RENAMES_EXPORT] : reasonsToAsk,
  };
}

function namesChange({ prose, spans, blocks }: CommentText, vague: boolean): boolean {
  if (blocks.some((language) => language !== '') || wording.REPLACEMENT.test(prose)) return true;
  return (
    !vague &&
    (wording.SELF_CONTAINED_INSTRUCTION.test(prose) || (spans.length > 0 && wording.INSTRUCTION.test(prose)))
  );
}

function pointsAtExport({ finding, evidence }: ScoreInput): boolean {
  const language = languageOf(finding.path ?? '');
  if (!language || !evidence) return false;
  return outline(evidence.lines, evidence.heading).some((line) => isPublic(line, language));
}

function extentOfChange(change: Change): FixExtent {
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

/** Whether the change only adds tests. One replaced line is allowed, since a new test often extends an import. */
function onlyAddsTests(file: FileChange): boolean {
  return file.isTest && !file.changesAssertions && !file.weakensTests && file.removed <= 1;
}

function estimateExtent(
  { finding, evidence, assessment }: ScoreInput,
  prose: string,
  renamesExport: boolean,
): FixExtent {
  const { path, suggestion } = finding;
  const others = (assessment?.files ?? []).filter((other) => other !== path);
  const paths = path === null ? others : [path, ...others];
  const crossesFiles =
    wording.OTHER_FILES.test(prose) || paths.filter((each) => !isTestPath(each)).length > 1;
  if (path !== null && suggestion !== null) {
    const after = suggestion === '' ? [] : suggestion.replace(/\r?\n$/, '').split(/\r?\n/);
    const replaced = { path, heading: evidence?.heading ?? '', before: evidence?.lines ?? [], after };
    const extent = extentOfChange(describeReplacement(replaced));
    return { ...extent, paths, crossesFiles, small: extent.small && !crossesFiles };
  }
  return {
    paths,
    small: paths.length > 0 && !crossesFiles && !wording.RESTRUCTURE.test(prose),
    crossesFiles,
    changesAssertions: wording.ASSERTIONS.test(prose),
    changesPublicApi:
      renamesExport ||
      (wording.SIGNATURE.test(prose) && (!evidence || pointsAtExport({ finding, evidence }))),
    changesErrorHandling: wording.ERROR_HANDLING.test(prose),
  };
}
