import { z } from 'zod';
import { DISPOSITIONS, TIERS } from '../core/finding.js';
import { RUN_STATES } from '../core/run/step.js';
import {
  BOT_IDS,
  MERGE_METHODS,
  RED_CI_POLICIES,
  SEVERITIES,
  THREAD_POLICIES,
  TRIAGE_POLICIES,
} from '../core/settings.js';

/** A caller is in no clone of ours, so a bare number means nothing. */
export const pull = z
  .string()
  .max(500)
  .regex(/\//, 'Name the pull request by its URL or as owner/repo#12.')
  .describe('The pull request: its URL, or owner/repo#12.');

export const repository = z.string().max(500).describe('owner/repo');
export const agents = z.int().min(1).optional().describe('How many runs may use an agent at once.');

export const finding = z.string().min(1).max(200).describe("A finding's id, from `status`.");
export const findings = z.array(finding).min(1).max(1000);
export const prose = z.string().max(4000).optional();

const bots = z.array(z.enum(BOT_IDS));
const duration = z.string().max(20).describe('Such as 30s or 2h.');

/** Only what is listed passes, so a caller cannot choose what runs on the worker, or whose code it runs. */
export const settings = z
  .strictObject(
    {
      reviewers: z.literal('auto').or(bots),
      optionalReviewers: bots,
      minSeverity: z.enum(SEVERITIES),
      maxRounds: z.int().min(1),
      nitRounds: z.int().min(0),
      triage: z.enum(TRIAGE_POLICIES),
      threads: z.enum(THREAD_POLICIES),
      onRedCi: z.enum(RED_CI_POLICIES),
      rerunCi: z.boolean(),
      merge: z.enum(['off', ...MERGE_METHODS]),
      deleteBranch: z.boolean(),
      gate: z.boolean(),
      status: z.boolean(),
      budget: z.strictObject({ usd: z.number().min(0) }),
      wait: z.partialRecord(z.enum(['poll', 'settle', 'checks', 'ci', 'review', 'approval']), duration),
    },
    {
      error: (issue) =>
        issue.code === 'unrecognized_keys'
          ? `A caller cannot set ${issue.keys.join(', ')}. If togreen has such a setting, put it in a config file.`
          : undefined,
    },
  )
  .partial()
  .optional()
  .describe("They beat the repository's and the operator's settings.");

// Results are described by the fields that callers rely on. They hold whatever else `--json` prints.

const place = { id: z.string(), path: z.string().nullable(), line: z.number().nullable() };
const objection = z.object({ ...place, bot: z.string().nullable(), body: z.string(), hidden: z.boolean() });

export const checked = z.object({
  head: z.string(),
  reviewers: z.array(z.object({ bot: z.string(), state: z.string() })),
  findings: z.array(objection),
});

export const triaged = checked.extend({
  findings: z.array(
    objection.extend({
      score: z.number(),
      tier: z.enum(TIERS),
      signals: z.array(z.object({ name: z.string(), points: z.number() })),
    }),
  ),
});

export const blocked = z.object({
  head: z.string(),
  nextBlocker: z.string().nullable(),
  blockers: z.array(z.object({ kind: z.string(), detail: z.string() })),
});

const progress = z.object({
  state: z.enum(RUN_STATES),
  summary: z.string(),
  head: z.string().nullable(),
  round: z.number(),
  maxRounds: z.number(),
});

export const status = progress.extend({
  needs: z.array(z.string()).describe('What the run needs from a person.'),
  findings: z.array(
    z.object({
      ...place,
      tier: z.enum(TIERS).nullable(),
      disposition: z.enum(DISPOSITIONS).nullable(),
      awaitingApproval: z.boolean(),
      digest: z.string().nullable().describe('Names the diff that waits for approval.'),
    }),
  ),
});

export const started = z.object({
  pull: z.string(),
  joined: z.boolean(),
  uiUrl: z.string().nullable(),
  status,
});
export const startedGroup = z.object({
  title: z.string(),
  joined: z.boolean(),
  uiUrl: z.string().nullable(),
});
export const group = z.object({
  state: z.string(),
  summary: z.string(),
  pulls: z.array(z.object({ number: z.number(), state: z.string(), summary: z.string() })),
});
export const listed = z.object({ runs: z.array(progress.extend({ pull: z.string() })) });
export const touched = z.object({ findings: z.array(z.string()) });
export const sent = z.object({ ok: z.boolean() });
