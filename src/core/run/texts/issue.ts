import { SIGNATURE } from './reply.js';
import { placeOf } from '../../pull/finding.js';
import { withMarker } from '../../pull/record/marker.js';
import type { FindingForAgent } from '../actions.js';
import { arithmeticOf } from '../../triage/tiers.js';
import { unique } from '../../words.js';
import { quoteBlock, quoteCode, quoteLine, quotePlain } from '../../quote.js';

export const DEFERRAL_LABELS = ['copilot-review', 'hitl-deferred'];

interface Deferral {
  subject: FindingForAgent;
  /** The finding's full text. */
  text: string;
  pullUrl: string;
  verify: string[];
  key: string;
}

/** Everything that someone needs who picks the finding up without having seen the pull request. */
export function deferralIssue({ subject, text, pullUrl, verify, key }: Deferral): {
  title: string;
  body: string;
} {
  const { finding, assessment, score } = subject;
  const bullets = (lines: string[], otherwise: string): string =>
    lines.length > 0
      ? lines
          .slice(0, 20)
          .map((line) => `- ${line}`)
          .join('\n')
      : otherwise;
  const files = unique([finding.path ?? [], assessment?.files ?? []].flat());
  const sections = [
    `Deferred from ${pullUrl}, where [a review comment](${finding.url}) on ${quoteCode(placeOf(finding))} says:`,
    quoteBlock(text),
    `## Why it was deferred\nIt is too open to fix within that pull request.${score ? ` Score: ${arithmeticOf(score)}.` : ''}`,
    `## Interpretation\n${quoteLine(assessment?.reason ?? '', 2000)}`,
    `## Approach\n${quoteLine(assessment?.approach ?? '', 2000)}`,
    `## Open questions\n${bullets(
      (assessment?.questions ?? []).map((question) => quoteLine(question)),
      'None were raised.',
    )}`,
    `## Files to read\n${bullets(files.map(quoteCode), 'Those of the pull request.')}`,
    '## Acceptance criteria\n- [ ] The approach is carried out, or this issue says why not.\n' +
      '- [ ] A test covers any change in behaviour.\n- [ ] The checks below pass.',
    `## Commands to check them\n${bullets(verify.map(quoteCode), 'No `verify` commands are configured, so CI decides.')}`,
    SIGNATURE,
  ];
  return {
    title: quotePlain(`${finding.title} (${placeOf(finding)})`, 200),
    body: withMarker(sections.join('\n\n'), { kind: 'note', key }).body,
  };
}
