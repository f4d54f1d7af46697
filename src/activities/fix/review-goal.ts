import { commitSubject } from '../../core/texts/commit.js';
import { scoreFinding } from '../../core/triage/score.js';
import { moreCareful } from '../../core/triage/tiers.js';
import { unique } from '../../core/words.js';
import { readEvidence } from '../../inspect/evidence.js';
import { movedLine } from '../../workspace/moved-line.js';
import { scopeOf } from '../../workspace/scope.js';
import { findingOf, taskFinding } from '../agent-call.js';
import { recentReading } from '../context.js';
import { type Goal, type Setting, UNSCORED } from './goal.js';

export async function reviewGoal({ context, workshop, order }: Setting, start: string): Promise<Goal> {
  const { head, subjects, prefix } = order;
  const reading = await recentReading(context, head);
  const findings = subjects.map((subject) => findingOf(reading, subject));
  const evidence = await readEvidence(workshop.clone, head, findings);
  const flagged = unique(findings.flatMap(({ path }) => path ?? []));
  const request = {
    paths:
      flagged.length === 0
        ? []
        : [...flagged, ...subjects.flatMap(({ assessment }) => assessment?.files ?? [])],
    text: [
      ...findings.map(({ body }) => body),
      ...subjects.flatMap(({ assessment, guidance }) => [assessment?.approach, guidance]),
    ].join('\n'),
  };
  const tasks = subjects.map(async (subject) => {
    const finding = { ...taskFinding(reading, subject), assessment: subject.assessment };
    const { path, line } = finding;
    if (path === null || line === null || start === head) return finding;
    // The agent works on top of the round's earlier fixes.
    return { ...finding, line: await movedLine(workshop.clone.git, { from: head, to: start }, path, line) };
  });
  return {
    start,
    task: { task: 'fix', findings: await Promise.all(tasks) },
    scope: (tree, files) => scopeOf(workshop.clone, { from: start, to: tree }, files, request),
    doubt: (_tree, files) =>
      Promise.resolve(
        files.length === 0 ? 'The agent claimed a fix, and changed nothing that the finding is about.' : null,
      ),
    score(id, change) {
      const subject = subjects.find(({ finding }) => finding.id === id);
      if (!subject) return UNSCORED;
      const { assessment, score } = subject;
      const input = {
        finding: findingOf(reading, subject),
        evidence: evidence.get(id) ?? null,
        assessment,
        change,
      };
      const fromDiff = scoreFinding(input, context.settings);
      return score ? moreCareful(score, fromDiff) : fromDiff;
    },
    subject: (summaries) => commitSubject(prefix, summaries, flagged[0] ?? null),
  };
}
