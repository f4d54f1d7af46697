import { z } from 'zod';
import { ACTIONS } from './accounts.js';
import type { WorkflowRunOptions } from './checks.js';
import type { Pull } from './pull.js';

export const COPILOT_CHECK = 'copilot-pull-request-reviewer';
export const COPILOT_WORKFLOW = {
  name: 'Running Copilot Code Review',
  event: 'dynamic',
  path: `dynamic/agents/${COPILOT_CHECK}`,
} as const satisfies WorkflowRunOptions;

const text = z.string();
const line = z.number().nullish();
const list = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodDefault<z.ZodArray<z.ZodObject<Shape>>> =>
  z.array(z.object(shape)).default([]);

const fixtureSchema = z.object({
  reviews: list({
    login: text,
    state: z.enum(['COMMENTED', 'APPROVED', 'CHANGES_REQUESTED', 'DISMISSED']),
    commit: z.enum(['HEAD', 'OLD']),
    body: text,
    comments: list({ path: text, line, start_line: line, body: text }),
  }),
  comments: list({ login: text, body: text }),
  reactions: list({ login: text, content: text }),
  checkRuns: list({
    name: text,
    app: text,
    status: z.enum(['queued', 'in_progress', 'completed']).optional(),
    conclusion: z.enum(['success', 'neutral', 'skipped', 'failure', 'cancelled']).nullish(),
    output: z.object({ title: text, summary: text, text }).partial().optional(),
  }),
  statuses: list({
    context: text,
    state: z.enum(['error', 'failure', 'pending', 'success']),
    description: text.optional(),
    login: text,
  }),
});

/** Posts what a corpus fixture records. `OLD` is the head's parent, and threads on it are resolved. */
export function loadFixture(pull: Pull, recorded: unknown): void {
  const commits = { HEAD: pull.head, OLD: pull.repo.sha(`${pull.head}^`) };
  const filled = JSON.stringify(recorded).replace(
    /\{\{(HEAD|OLD):?(\d*)}}/g,
    (_, name: keyof typeof commits, length: string) => commits[name].slice(0, Number(length || 40)),
  );
  const fixture = fixtureSchema.parse(JSON.parse(filled));

  for (const { commit, comments, ...rest } of fixture.reviews) {
    const inline = comments.map((comment) => ({ ...comment, startLine: comment.start_line }));
    const review = pull.review({ ...rest, commit: commits[commit], comments: inline });
    if (commit === 'OLD') for (const { thread } of review.comments) thread.resolve();
  }
  for (const comment of fixture.comments) pull.comment(comment);
  for (const reaction of fixture.reactions) pull.react(reaction);
  for (const status of fixture.statuses) pull.status(status);
  for (const run of fixture.checkRuns) {
    const isCopilots = run.name === COPILOT_CHECK && run.app === ACTIONS;
    if (isCopilots) pull.workflowRun({ ...COPILOT_WORKFLOW, jobs: [run] });
    else pull.checkRun(run);
  }
}
