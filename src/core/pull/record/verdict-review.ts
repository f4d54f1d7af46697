import { placeOf } from '../finding.js';
import { type Posting, withMarker } from './marker.js';
import { quoteCode, quoteLine } from '../../quote.js';
import { shortSha } from '../../words.js';
import type { GateIssue, GateVerdict } from '../gate/verdict.js';

const TITLES = { approved: 'approved', rework: 'needs rework', human: 'needs a person' };

/** Writes the review in which the review gate posts its verdict. */
export function verdictReview(verdict: GateVerdict, issues: GateIssue[]): Posting {
  const lines = issues.map(
    (issue) =>
      `- ${quoteCode(placeOf(issue))}: ${quoteLine(issue.problem, 500)}\n  Fix: ${quoteLine(issue.fix, 500)}`,
  );
  const text = [
    `### togreen review gate: ${TITLES[verdict.verdict]} at ${shortSha(verdict.sha)}`,
    quoteLine(
      verdict.reason ??
        (issues.length === 0 ? 'An independent agent read the change and found nothing that matters.' : ''),
      1000,
    ),
    lines.join('\n'),
    `This verdict is about ${verdict.sha} only.`,
  ];
  return withMarker(text.filter(Boolean).join('\n\n'), { kind: 'verdict', ...verdict, issues });
}
