import type { Annotation, Facts, Thread } from '../../core/facts.js';
import type { HiddenRemark, Remark } from '../../core/review-bot.js';
import type { Severity } from '../../core/settings.js';
import { postedIn, remarkOf, shortfall, type Entry } from '../reading/remarks.js';
import { newestRun } from '../reading/signs.js';
import { account, ownsRun, tallyOf } from './identity.js';

const MARK = /^\W{0,4}?(🔴|🟡|🟣)/u;
const MARKS: Partial<Record<string, Severity>> = { '🔴': 'high', '🟡': 'nit', '🟣': 'low' };

function remark(text: string): Remark {
  return remarkOf(text, MARKS[MARK.exec(text)?.[1] ?? ''] ?? null, /^(?:🔴|🟡|🟣) /gu);
}

function isAt({ path, originalLine, originalStartLine }: Thread, annotation: Annotation): boolean {
  const isSameLine =
    annotation.line === originalLine || (originalStartLine !== null && annotation.line === originalStartLine);
  return path === annotation.path && isSameLine;
}

function entryOf({ path, line, title, message }: Annotation): Entry {
  return { path, line, startLine: null, ...remark(`${title}\n\n${message}`.trim()) };
}

/** A finding that GitHub rejected inline survives as an annotation. Each thread accounts for one annotation. */
export function hidden(facts: Facts): HiddenRemark[] {
  const run = newestRun(facts, ownsRun);
  if (run === undefined) return [];
  const { head, url } = facts.pull;
  const threads = account.threads(facts).filter(({ comments: [first] }) => first.commit === head);
  const threadless = [...run.annotations];
  for (const thread of threads) {
    const index = threadless.findIndex((annotation) => isAt(thread, annotation));
    if (index !== -1) threadless.splice(index, 1);
  }
  const missing = shortfall(run.output.text, tallyOf(run) ?? 0, threads.length + threadless.length);
  return postedIn([...threadless.map(entryOf), ...missing], { commit: head, url: run.url ?? url }, true);
}

export function inline({ comments: [first] }: Thread): Remark {
  return remark(first.body);
}
