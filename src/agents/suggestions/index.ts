import { readFile, writeFile } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Assessment } from '../../core/pull/finding.js';
import type { AgentContext, Answer, TaskFinding } from '../agent.js';
import { checkedAgent } from '../answers.js';
import { applyEdits, type Edit } from './lines.js';
import { locate, type Located } from './locate.js';

type Outcome = Omit<Answer<'fix'>['findings'][number], 'id'>;

const ALREADY_APPLIED = 'The code already reads as the reviewer suggested.';

/** This agent needs no model. It applies the reviewers' own suggestion blocks, and leaves the rest to a person. */
export const suggestionsAgent = checkedAgent('suggestions', async (task, context) => {
  if (task.task !== 'assess' && task.task !== 'fix') return { kind: 'unsupported', costUsd: 0 };
  const work = task.task === 'assess' ? assess : fix;
  return { kind: 'replied', reply: await work(task.findings, context), costUsd: 0 };
});

async function assess(given: TaskFinding[], context: AgentContext): Promise<Answer<'assess'>> {
  const findings = given.map(async (finding) => ({
    id: finding.id,
    ...assessmentOf(await locate(finding, context)),
  }));
  return { findings: await Promise.all(findings) };
}

function assessmentOf(located: Located): Assessment {
  switch (located.kind) {
    case 'applicable':
      return {
        classification: 'valid_fix_required',
        reason: "The reviewer's suggestion applies to the code as it stands.",
        approach: "Apply the reviewer's suggestion.",
      };
    case 'already_applied':
      return { classification: 'valid_but_already_fixed', reason: ALREADY_APPLIED };
    case 'refused':
      return { classification: 'needs_human_decision', reason: located.reason };
  }
}

/** Locates all suggestions before it writes any, because one edit would shift the lines of the next. */
async function fix(given: TaskFinding[], context: AgentContext): Promise<Answer<'fix'>> {
  const plan = new Map<string, Edit[]>();
  const findings = [];
  for (const finding of given) {
    findings.push({ id: finding.id, ...addToPlan(plan, await locate(finding, context)) });
  }
  for (const [file, edits] of plan) await writeFile(file, applyEdits(await readFile(file), edits));
  return { findings };
}

function addToPlan(plan: Map<string, Edit[]>, located: Located): Outcome {
  if (located.kind === 'refused') return { outcome: 'failed', summary: located.reason };
  if (located.kind === 'already_applied') return { outcome: 'failed', summary: ALREADY_APPLIED };
  const { file, edit } = located;
  const planned = plan.get(file) ?? [];
  const overlapping = planned.find((other) => other.start < edit.end && edit.start < other.end);
  if (overlapping === undefined) plan.set(file, [...planned, edit]);
  else if (!isDeepStrictEqual(overlapping, edit)) {
    return { outcome: 'failed', summary: 'Its suggestion overlaps another one for the same lines.' };
  }
  return { outcome: 'fixed', summary: 'Applied the suggested change.' };
}
