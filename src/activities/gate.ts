import { isSameAccount } from '../core/facts.js';
import { verdictReview } from '../core/gate/text.js';
import type { GateIssue, GateVerdict } from '../core/gate/verdict.js';
import { markerIn } from '../core/record/read-marker.js';
import type { AgentWork, Given, Result, Worked } from '../core/run/actions.js';
import { shorten } from '../core/words.js';
import { submitReview } from '../github/gate-review.js';
import { readDefaultBranchFile } from '../github/files.js';
import { readLinkedIssues } from '../inspect/linked-issues.js';
import { asSecondIdentity } from '../inspect/second-identity.js';
import { agentText, callAgent } from './agent-call.js';
import { type Context, recentReading } from './context.js';
import { hasKey } from './speak.js';
import { Workshop } from './workshop.js';

const CHECKLIST_FILES = ['.github/togreen-checklist.md', '.github/review-checklist.md', 'REVIEW.md'];
const LONGEST_DIFF = 400_000;
const MOST_ISSUES = 15;
const EVENTS = { approved: 'APPROVE', rework: 'REQUEST_CHANGES', human: 'COMMENT' } as const;

type Judgement = Pick<GateVerdict, 'verdict' | 'reason'> & { issues: GateIssue[] };

/** Has the head read by an agent that sees nothing of the run, and posts the verdict. */
export async function review(context: Context, given: Given<'review'>): Promise<Result<'review'>> {
  const { head, key, ruling } = given;
  if (ruling) return post(context, { key, sha: head, ...ruling }, [], 0);
  const read = await independentRead(context, given);
  if (read.kind === 'limited') return read;
  const { issues, ...judgement } = judgementOf(read, given.obstacle);
  return post(context, { key, sha: head, ...judgement }, issues, read.costUsd);
}

async function post(
  context: Context,
  verdict: GateVerdict,
  issues: GateIssue[],
  costUsd: number,
): Promise<Result<'review'>> {
  const { key, sha: head } = verdict;
  const { facts } = await recentReading(context, head);
  // GitHub lets nobody approve their own pull request.
  const isOther = facts.secondIdentity && !isSameAccount(facts.secondIdentity, facts.pull.author);
  const second = isOther ? asSecondIdentity(context.access, context.pull) : null;
  const { body } = verdictReview(verdict, issues);
  const standing = await submitReview(
    second ?? context.pull,
    { sha: head, body, event: second ? EVENTS[verdict.verdict] : 'COMMENT' },
    hasKey(key),
  );
  // Another reader of this head may have posted first, and judged otherwise.
  const posted = markerIn(standing);
  if (posted?.kind !== 'verdict') return { kind: 'done', costUsd, verdict, issues };
  const { kind: _kind, issues: postedIssues, ...postedVerdict } = posted;
  return { kind: 'done', costUsd, verdict: postedVerdict, issues: postedIssues };
}

function judgementOf(read: Worked<{ issues: GateIssue[] }>, obstacle: string | null): Judgement {
  if (read.kind !== 'done')
    return { verdict: 'human', reason: `It could not be reviewed. ${read.reason}`, issues: [] };
  const { issues } = read;
  if (issues.length === 0) return { verdict: 'approved', issues };
  return obstacle === null ? { verdict: 'rework', issues } : { verdict: 'human', reason: obstacle, issues };
}

async function independentRead(context: Context, work: AgentWork): Promise<Worked<{ issues: GateIssue[] }>> {
  const { pull } = (await recentReading(context, work.head)).facts;
  const workshop = await Workshop.open(context);
  const diff = pull.baseTip === null ? null : await workshop.wholeChange(pull.baseTip, work.head);
  if (diff === null || diff.length > LONGEST_DIFF) {
    return {
      kind: 'refused',
      costUsd: 0,
      reason: diff === null ? 'Its base is gone.' : 'Its diff is too long for one read.',
    };
  }
  const [issue, checklist] = await Promise.all([
    readLinkedIssues(context.pull, pull.body),
    readDefaultBranchFile(context.pull, CHECKLIST_FILES),
  ]);
  const task = {
    task: 'review',
    diff,
    description: `${pull.title}\n\n${pull.body}`,
    issue,
    checklist: checklist?.text ?? null,
  } as const;
  const ask = async (): ReturnType<typeof callAgent<'review'>> => {
    await workshop.checkOut(work.head, work.head);
    return callAgent<'review'>(context, workshop, work, task);
  };
  const first = await ask();
  const last = first.kind === 'failed' ? await ask() : first;
  const costUsd = first.costUsd + (last === first ? 0 : last.costUsd);
  if (last.kind !== 'done') return { ...last, costUsd };

  const tidy = (text: string): string => shorten(agentText(context, text), 500);
  const issues = last.answer.issues.slice(0, MOST_ISSUES).map(({ path, line, problem, fix }) => ({
    path: path && shorten(path, 200),
    line,
    problem: tidy(problem),
    fix: tidy(fix),
  }));
  const rest = last.answer.issues.length - issues.length;
  const more = {
    path: null,
    line: null,
    problem: `${rest} more issues did not fit.`,
    fix: 'Have it reviewed again.',
  };
  return { kind: 'done', costUsd, issues: rest > 0 ? [...issues, more] : issues };
}
