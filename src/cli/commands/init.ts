import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Command } from 'commander';
import { TogreenError } from '../../core/errors.js';
import type { Io } from '../io.js';

export function init(program: Command, io: Io): void {
  program
    .command('init')
    .description("write this repository's .github/togreen.yml")
    .action(async () => {
      const [{ ask }, { REPOSITORY_CONFIG_PATHS, starterConfig }] = await Promise.all([
        import('../../config/ask.js'),
        import('../../config/settings.js'),
      ]);
      const root =
        (await ask('git', ['rev-parse', '--show-toplevel'], { env: process.env })) ?? process.cwd();
      const existing = REPOSITORY_CONFIG_PATHS.map((name) => join(root, name)).find((path) =>
        existsSync(path),
      );
      if (existing)
        throw new TogreenError(`${existing} exists already. Edit it, or delete it to start afresh.`);

      const path = join(root, REPOSITORY_CONFIG_PATHS[0]);
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, starterConfig(), { flag: 'wx' });
      io.result({ path }, () => `Wrote ${path}. It takes effect once it is on the default branch.`);
    });
}
