import { z } from 'zod';
import type { Togreen } from '../client/togreen.js';
import { TIERS } from '../core/finding.js';
import * as schemas from './schemas.js';

/** One verb of the client, as the HTTP API and MCP offer it. */
export interface Verb {
  description: string;
  isReadOnly?: boolean;
  input: z.ZodObject;
  output: z.ZodObject;
  /** Throws a `ZodError` if the input does not fit. */
  call: (togreen: Togreen, input: unknown) => Promise<object>;
}

function verb<Shape extends z.ZodRawShape, Output extends z.ZodObject>(definition: {
  description: string;
  isReadOnly?: boolean;
  input: Shape;
  output: Output;
  call: (togreen: Togreen, input: z.output<z.ZodObject<Shape>>) => Promise<z.output<Output>>;
}): Verb {
  const input = z.strictObject(definition.input);
  return {
    ...definition,
    input,
    call: async (togreen, given) => definition.call(togreen, input.parse(given)),
  };
}

const { pull, repository, agents, finding, findings, prose, settings } = schemas;
const reason = prose.describe('Goes into the reply on the pull request.');
const guidance = prose.describe('What the agent should do, or do differently.');

function signal(name: 'nudge' | 'pause' | 'resume' | 'cancel', description: string): Verb {
  return verb({
    description,
    input: { pull },
    output: schemas.sent,
    call: (togreen, input) => togreen[name](input.pull).then(() => ({ ok: true })),
  });
}

function settlement(name: 'reject' | 'done', description: string): Verb {
  return verb({
    description,
    input: { pull, findings, reason },
    output: schemas.touched,
    call: async (togreen, input) => ({ findings: await togreen[name](input.pull, input.findings, input) }),
  });
}

export const VERBS: Readonly<Record<string, Verb>> = {
  drive: verb({
    description:
      'Hand a pull request over. togreen waits for review bots and CI, fixes what is valid, pushes and answers ' +
      'the threads. It returns at once and goes on in the background. Calling it again joins the same run.',
    input: { pull, settings },
    output: schemas.started,
    call: (togreen, input) => togreen.drive(input.pull, input),
  }),
  status: verb({
    description: "A run's state, what it needs from a person, and its findings.",
    isReadOnly: true,
    input: { pull },
    output: schemas.status,
    call: (togreen, input) => togreen.status(input.pull),
  }),
  list: verb({
    description: 'All runs, those that need a person first.',
    isReadOnly: true,
    input: {},
    output: schemas.listed,
    call: async (togreen) => ({ runs: await togreen.list() }),
  }),
  check: verb({
    description: "The review bots' verdict at the head, less settled findings. It needs no run.",
    isReadOnly: true,
    input: { pull, settings },
    output: schemas.checked,
    call: (togreen, input) => togreen.check(input.pull, input),
  }),
  triage: verb({
    description: 'The findings with their scores and tiers. It needs no run.',
    isReadOnly: true,
    input: { pull, settings },
    output: schemas.triaged,
    call: (togreen, input) => togreen.triage(input.pull, input),
  }),
  why: verb({
    description: 'What blocks the merge, and what to do about it. It needs no run.',
    isReadOnly: true,
    input: { pull },
    output: schemas.blocked,
    call: (togreen, input) => togreen.why(input.pull),
  }),
  diff: verb({
    description: 'The prepared diff that a digest names, or null if it waits no longer.',
    isReadOnly: true,
    input: { pull, digest: z.string().max(200).describe("A finding's digest, from `status`.") },
    output: z.object({ diff: z.string().nullable() }),
    call: async (togreen, input) => ({ diff: await togreen.diff(input.pull, input.digest) }),
  }),
  approve: verb({
    description:
      'Accept prepared diffs, which are then pushed. This is the decision of a person who has seen the diff.',
    input: {
      pull,
      findings: z
        .array(finding.regex(/^[^@]+@[^@]+$/, 'Name the diff too, as <id>@<digest>. `status` gives both.'))
        .min(1)
        .describe('Each as <id>@<digest>, so that only the diff that was shown is accepted.'),
    },
    output: schemas.touched,
    call: async (togreen, input) => ({ findings: await togreen.approve(input.pull, input.findings) }),
  }),
  reject: settlement('reject', 'Settle findings as declined.'),
  done: settlement('done', 'Settle findings as handled by hand.'),
  retry: verb({
    description: 'Have a finding fixed anew.',
    input: { pull, finding, guidance },
    output: schemas.touched,
    call: async (togreen, input) => ({ findings: await togreen.retry(input.pull, input.finding, input) }),
  }),
  retier: verb({
    description: 'Move a finding to another tier.',
    input: { pull, finding, tier: z.enum(TIERS), guidance },
    output: schemas.touched,
    call: async (togreen, input) => ({
      findings: await togreen.retier(input.pull, input.finding, input.tier, input),
    }),
  }),
  cap: verb({
    description: "Raise a run's cap on rounds.",
    input: { pull, maxRounds: z.int().min(1) },
    output: schemas.sent,
    call: (togreen, input) => togreen.cap(input.pull, input.maxRounds).then(() => ({ ok: true })),
  }),
  nudge: signal('nudge', 'Have a run read GitHub now.'),
  pause: signal('pause', 'Hold a run once its present step is over.'),
  resume: signal('resume', 'Go on after a pause or an error.'),
  cancel: signal('cancel', 'End a run. What it has pushed and said stays.'),
  drain: verb({
    description: "Start or join the queue of a repository's labelled pull requests. `list` shows its runs.",
    input: {
      repository,
      settings,
      agents,
      watch: z.boolean().optional().describe('Go on when it is empty.'),
    },
    output: schemas.startedGroup,
    call: (togreen, input) => togreen.drain(input.repository, input),
  }),
  cancelDrain: verb({
    description: "End a repository's queue, and the runs that it started.",
    input: { repository },
    output: schemas.group,
    call: (togreen, input) => togreen.cancelDrain(input.repository),
  }),
  stack: verb({
    description: 'Drive every pull request of the stack that this one is in. `list` shows its runs.',
    input: { pull, settings, agents },
    output: schemas.startedGroup,
    call: (togreen, input) => togreen.stack(input.pull, input),
  }),
  cancelStack: verb({
    description: 'End the work on a stack, and the runs that it started.',
    input: { pull },
    output: schemas.group,
    call: (togreen, input) => togreen.cancelStack(input.pull),
  }),
};
