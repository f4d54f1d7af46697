import type { Annotation, Facts, Thread } from '../../core/facts.js';
import { placeOf } from '../../core/finding.js';
import type { HiddenRemark, Remark } from '../../core/review-bot.js';
import type { Severity } from '../../core/settings.js';
import { byCommit, groupBy } from '../reading/groups.js';
import { postedByRun, remarkOf, shortfall, type Entry } from '../reading/remarks.js';
import { newestRun } from '../reading/signs.js';
import { account, ownsRun, tallyOf } from './identity.js';

const MARK = /^\W{0,4}?(🔴|🟡|🟣)/u;
const MARKS: Partial<Record<string, Severity>> = { '🔴': 'high', '🟡': 'nit', '🟣': 'low' };

function remark(text: string): Remark {
  return remarkOf(text, MARKS[MARK.exec(text)?.[1] ?? ''] ?? null, /^(?:🔴|🟡|🟣) /gu);
}

/** Each thread accounts for one annotation, on its last line or its first. */
function withoutThreads(annotations: Annotation[], threads: Thread[]): Annotation[] {
  const byPlace = groupBy(annotations, placeOf);
  const take = (path: string, line: number | null): Annotation | undefined =>
    byPlace.get(placeOf({ path, line }))?.shift();
  for (const { path, originalLine, originalStartLine } of threads) {
    if (!take(path, originalLine) && originalStartLine !== null) take(path, originalStartLine);
  }
  return [...byPlace.values()].flat();
}

function entryOf({ path, line, title, message }: Annotation): Entry {
  return { path, line, startLine: null, ...remark(`${title}\n\n${message}`.trim()) };
}

/** A finding that GitHub rejected inline survives as an annotation. */
export function hidden(facts: Facts): HiddenRemark[] {
  const run = newestRun(facts, ownsRun);
  if (run === undefined) return [];
  const threads = byCommit(account.threads(facts))(facts.pull.head);
  const threadless = withoutThreads(run.annotations, threads);
  const missing = shortfall(run.output.text, tallyOf(run) ?? 0, threads.length + threadless.length);
  return postedByRun([...threadless.map(entryOf), ...missing], run, facts);
}

export function inline({ comments: [first] }: Thread): Remark {
  return remark(first.body);
}
