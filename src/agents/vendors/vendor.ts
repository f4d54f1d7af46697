import { readFile } from 'node:fs/promises';
import type { z } from 'zod';
import type { Environment } from '../../containment/environment.js';
import { parseJson } from '../answers.js';

/** One call of a vendor's CLI. The prompt always goes to stdin. */
export interface Call {
  program: string;
  env: Environment;
  /** The user's home folder, which holds their login. */
  home: string;
  worktree: string;
  gitDir: string;
  mayEdit: boolean;
  /** The answer's JSON Schema. */
  schema: string;
  budgetLeftUsd: number;
  signal: AbortSignal;
  /** Writes a private file that lasts as long as the call, and gives its path. */
  scratchFile(name: string, content: string): Promise<string>;
}

export interface Report {
  reply?: unknown;
  /** The CLI's own complaint. Never the model's words, which a hostile comment could choose. */
  error?: string;
  /** When a usage limit ends, if the CLI says so apart from its complaint. */
  retryAt?: number;
  costUsd?: number;
}

export interface Plan {
  args: string[];
  read(stdout: string): Report;
}

/** All that differs between the coding agents' CLIs. */
export interface Vendor {
  /** Its name in the settings, and its program. */
  name: 'claude' | 'codex' | 'copilot' | 'gemini';
  title: string;
  npmPackage: string;
  /** Completes "To log in, …". */
  login: string;
  /** The variables that hold its login, provider and model. */
  variables: RegExp;
  plan(call: Call): Plan | Promise<Plan>;
}

/** The lines of JSON output that fit a schema, in order. */
export function eventsIn<Event>(stdout: string, schema: z.ZodType<Event>): Event[] {
  return stdout.split('\n').flatMap((line) => schema.safeParse(parseJson(line)).data ?? []);
}

/** Empty for a user who has no such file. */
export function readUserSettings(path: string): Promise<string> {
  return readFile(path, 'utf8').catch(() => '');
}
