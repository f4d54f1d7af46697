import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Command } from 'commander';
import { rootOf } from '../../config/clone.js';
import { messageOf, TogreenError } from '../../core/errors.js';
import type { Io } from '../io.js';

export function init(program: Command, io: Io): void {
  program
    .command('init')
    .description("write this repository's .github/togreen.yml")
    .action(async () => {
      const { REPOSITORY_CONFIG_PATHS, readWorkingConfig } = await import('../../config/settings.js');
      const { starterConfig } = await import('../../config/starter.js');
      const root = await rootOf({ cwd: process.cwd(), env: process.env });
      const existing = await readWorkingConfig(root);
      if (existing)
        throw new TogreenError(`${existing.name} exists already. Edit it, or delete it to start afresh.`);

      const path = join(root, REPOSITORY_CONFIG_PATHS[0]);
      await create(path, starterConfig());
      io.result({ path }, () => `Wrote ${path}. It takes effect once it is on the default branch.`);
    });
}

async function create(path: string, text: string): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, text, { flag: 'wx' });
  } catch (error) {
    throw new TogreenError(
      `Cannot write ${path} (${messageOf(error)}). Run this in a clone that you can write to.`,
    );
  }
}
