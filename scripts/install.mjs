// Installs the dependencies if they are missing, so that each npm script works alone on a fresh clone.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isInstalled, root, run } from './project.mjs';

if (!isInstalled()) {
  console.error('Installing dependencies…');
  const command = existsSync(join(root, 'node_modules')) ? 'install' : 'ci';
  process.exitCode = await run('npm', [
    command,
    '--include=dev',
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
  ]);
}
