import { groupBy } from '../../core/group-by.js';
import type { Annotation, Facts, Thread } from '../../core/pull/facts.js';
import { placeOf } from '../../core/pull/finding.js';
import type { HiddenRemark, Remark } from '../../core/pull/reviewers/review-bot.js';
import type { Severity } from '../../core/settings.js';
import { byCommit } from '../parsing/groups.js';
import { postedByRun, remarkOf, missedFindings, type BodyEntry } from '../parsing/remarks.js';
import { newestRun } from '../parsing/signs.js';
import { account, ownsRun, findingCountOf } from './identity.js';

const MARK = /^\W{0,4}?(🔴|🟡|🟣)/u;
const MARKS: Partial<Record<string, Severity>> = { '🔴': 'high', '🟡': 'nit', '🟣': 'low' };

function remark(text: string): Remark {
  return remarkOf(text, MARKS[MARK.exec(text)?.[1] ?? ''] ?? null, /^(?:🔴|🟡|🟣) /gu);
}

/** Drops the annotations that repeat a thread. Each thread matches one annotation, on its last line or its first. */
function withoutThreads(annotations: Annotation[], threads: Thread[]): Annotation[] {
  const byPlace = groupBy(annotations, placeOf);
  const take = (path: string, line: number | null): Annotation | undefined =>
    byPlace.get(placeOf({ path, line }))?.shift();
  for (const { path, originalLine, originalStartLine } of threads) {
    if (!take(path, originalLine) && originalStartLine !== null) take(path, originalStartLine);
  }
  return [...byPlace.values()].flat();
}

function entryOf({ path, line, title, message }: Annotation): BodyEntry {
  return { path, line, startLine: null, ...remark(`${title}\n\n${message}`.trim()) };
}

/** When GitHub rejects one of Claude's inline comments, the finding remains only as an annotation of the check run. */
export function hidden(facts: Facts): HiddenRemark[] {
  const run = newestRun(facts, ownsRun);
  if (run === undefined) return [];
  const threads = byCommit(account.threads(facts))(facts.pull.head);
  const threadless = withoutThreads(run.annotations, threads);
  const missing = missedFindings(
    run.output.text,
    findingCountOf(run) ?? 0,
    threads.length + threadless.length,
  );
  return postedByRun([...threadless.map(entryOf), ...missing], run, facts);
}

export function inline({ comments: [first] }: Thread): Remark {
  return remark(first.body);
}
