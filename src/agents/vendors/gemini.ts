import { z } from 'zod';
import { findJsonObject } from '../answers.js';
import type { CliResult, Vendor } from './vendor.js';

const READING_TOOLS = ['read_file', 'read_many_files', 'list_directory', 'glob', 'grep_search'];
const EDITING_TOOLS = ['replace', 'write_file'];

const output = z.object({
  response: z.string().catch(''),
  error: z.object({ message: z.string() }).optional(),
});

export const gemini: Vendor = {
  name: 'gemini',
  title: 'Gemini CLI',
  npmPackage: '@google/gemini-cli',
  login: 'run `gemini` once or set GEMINI_API_KEY',
  variables:
    /^(GEMINI_(API_KEY|MODEL|CLI_HOME)|GOOGLE_(API_KEY|APPLICATION_CREDENTIALS|CLOUD_\w+|GENAI_\w+|\w+_BASE_URL))$/,

  async plan(call) {
    const tools = [...READING_TOOLS, ...(call.mayEdit ? EDITING_TOOLS : [])];
    return {
      args: [
        // Gemini's plan mode is avoided, because without a terminal the CLI leaves it and then approves everything.
        ...['--output-format', 'json', '--approval-mode', call.mayEdit ? 'auto_edit' : 'default'],
        ...['--skip-trust', '--extensions', 'none', '--allowed-mcp-server-names', 'none'],
        ...['--policy', await call.scratchFile('policy.toml', allowOnly(tools))],
        ...['--prompt', 'Carry out the task above.'],
      ],
      read,
    };
  },
};

function allowOnly(tools: string[]): string {
  const rule = (names: string | string[], decision: string, priority: number): string =>
    `[[rule]]\ntoolName = ${JSON.stringify(names)}\ndecision = "${decision}"\npriority = ${priority}\n`;
  return rule(tools, 'allow', 999) + rule('*', 'deny', 998);
}

function read(stdout: string): CliResult {
  const { response = '', error } = output.safeParse(findJsonObject(stdout)).data ?? {};
  return error === undefined ? { reply: findJsonObject(response) } : { error: error.message };
}
