import { z } from 'zod';
import {
  type AgentChoice,
  BOT_IDS,
  type BotId,
  type Settings,
  MERGE_METHODS,
  RED_CI_POLICIES,
  SEVERITIES,
  THREAD_POLICIES,
  TRIAGE_POLICIES,
} from '../core/settings.js';
import {
  byForm,
  count,
  dollars,
  duration,
  isMapping,
  listOf,
  mapping,
  namesOf,
  oneOf,
  text,
  yesOrNo,
} from './values.js';

const MOST_ROUNDS = 100;

const label = text('Write the name of a label, in at most 50 characters.', /^.{1,50}$/);
const commands = listOf(text('Write a shell command, in quotes if it holds ": ".'));

const isWord = (input: unknown, words: string[]): boolean =>
  typeof input === 'string' && words.includes(input.trim().toLowerCase());

// A flag has no way to write an empty list.
const bots = byForm<BotId[]>((input) =>
  isWord(input, ['none', '[]']) ? z.unknown().transform(() => []) : namesOf(oneOf(BOT_IDS)),
);
const reviewers = byForm<Settings['reviewers']>((input) =>
  isWord(input, ['auto']) ? oneOf(['auto']) : bots,
);

const COMMAND_FORM = 'Write the program and its arguments as a list, such as [node, agent.js].';
const command = z.array(z.string(COMMAND_FORM), COMMAND_FORM).min(1, COMMAND_FORM);
const agent = byForm<AgentChoice>((input) =>
  isMapping(input)
    ? mapping({ command })
    : oneOf(['auto', 'claude', 'codex', 'copilot', 'gemini', 'suggestions']),
);

const wait = mapping(
  optional({
    poll: duration(10),
    settle: duration(0),
    checks: duration(0),
    ci: duration(1),
    review: duration(1),
    approval: duration(1),
    agent: duration(1),
    verify: duration(1),
    write: duration(0),
  }),
);

const shared = {
  reviewers,
  optionalReviewers: bots,
  minSeverity: oneOf(SEVERITIES),
  maxRounds: count(1, MOST_ROUNDS),
  nitRounds: count(0, MOST_ROUNDS),
  triage: oneOf(TRIAGE_POLICIES),
  threads: oneOf(THREAD_POLICIES),
  onRedCi: oneOf(RED_CI_POLICIES),
  rerunCi: yesOrNo,
  merge: oneOf(['off', ...MERGE_METHODS]),
  deleteBranch: yesOrNo,
  gate: yesOrNo,
  labels: mapping(optional({ approved: label, rework: label, human: label, queue: label, fix: label })),
  status: yesOrNo,
  setup: commands,
  verify: commands,
  protectedPaths: listOf(text('Write a glob, such as ".github/**".')),
  budget: mapping(optional({ usd: dollars })),
  wait,
};

/** They decide what runs on the operator's machine and what it may see, so no repository sets them. */
const operatorOnly = {
  agent,
  sandbox: oneOf(['auto', 'required', 'off']),
  passEnv: namesOf(text('Write the name of a variable, such as NPM_TOKEN.', /^[A-Za-z_]\w*$/)),
  allowAuthors: namesOf(text('Write a GitHub login without "@", or "*".', /^(\*|[\w-]+(\[bot\])?)$/)),
  notify: mapping(optional({ webhook: text('Write an http(s) URL.', /^https?:\/\/\S+$/), command })),
  temporalBinary: text('Write the path of the temporal program.'),
};

const refused = z.never("Only the operator's config.yml may set this. Remove it from this file.").optional();

export const operatorSchema = mapping(optional({ ...shared, ...operatorOnly }));

export const repositorySchema: z.ZodType<Layer> = mapping({
  ...optional(shared),
  ...Object.fromEntries(Object.keys(operatorOnly).map((key) => [key, refused])),
});

/** What one file, or the flags, say. */
export type Layer = z.output<typeof operatorSchema>;

function optional<Shape extends z.ZodRawShape>(
  shape: Shape,
): { [Key in keyof Shape]: z.ZodOptional<Shape[Key]> } {
  return z.object(shape).partial().shape;
}
