import { z } from 'zod';
import { findJsonObject } from '../answers.js';
import { eventsIn, type Report, type Vendor } from './vendor.js';

// Which of these exist depends on the model.
const READING_TOOLS = ['view', 'grep', 'rg', 'glob'];
const EDITING_TOOLS = ['edit', 'create', 'apply_patch'];

const event = z.discriminatedUnion('type', [
  z.object({ type: z.literal('assistant.message'), data: z.object({ content: z.string().min(1) }) }),
  z.object({
    type: z.literal('session.error'),
    data: z.object({ errorType: z.string().catch('error'), message: z.string() }),
  }),
]);

export const copilot: Vendor = {
  name: 'copilot',
  title: 'Copilot CLI',
  npmPackage: '@github/copilot',
  login: 'run `copilot login`, or set COPILOT_GITHUB_TOKEN to a token with only "Copilot Requests"',
  variables: /^(COPILOT_(HOME|GITHUB_TOKEN|GH_HOST|MODEL|OFFLINE|PROVIDER_\w+)|GH_HOST)$/,

  plan: ({ mayEdit }) => ({
    args: [
      ...['--output-format', 'json', '--no-ask-user', '--no-auto-update', '--no-remote-export'],
      ...['--disable-builtin-mcps', '--no-custom-instructions', '--disallow-temp-dir'],
      `--available-tools=${[...READING_TOOLS, ...(mayEdit ? EDITING_TOOLS : [])].join(',')}`,
      // Whoever can redirect `.git` chooses the config of the git commands that the CLI runs.
      '--deny-tool=write(.git)',
      ...['--deny-tool=shell', '--deny-tool=url', mayEdit ? '--allow-tool=write' : '--deny-tool=write'],
    ],
    read,
  }),
};

function read(stdout: string): Report {
  const last = eventsIn(stdout, event).at(-1);
  if (last?.type === 'session.error') return { error: `${last.data.errorType}: ${last.data.message}` };
  return { reply: findJsonObject(last?.data.content ?? '') };
}
