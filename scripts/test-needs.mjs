// Tells from a test's source what it needs in order to run, so that nobody has to keep a list of tests.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { root } from './project.mjs';

const RELATIVE_PATH = /['"`](\.\.?\/[^'"`\n]*)/g;
const PROCESS_LIBRARY = /from '(execa|node:child_process)'/;

/** Every test that starts a Temporal server gets the program from this helper. */
const TEMPORAL_HELPER = join(root, 'test/support/temporal.ts');

const isIn = (folder, path) => (path + sep).startsWith(join(root, folder) + sep);

/** Returns some of `build`, `temporal`, `stand-in` and `processes`. A unit test needs none of them. */
export function needsOf(testFile) {
  const needs = new Set();
  const files = new Set([testFile]);
  // The loop also visits the helpers that it adds.
  for (const file of files) {
    const source = readFileSync(file, 'utf8');
    if (file === TEMPORAL_HELPER) needs.add('temporal');
    if (PROCESS_LIBRARY.test(source)) needs.add('processes');
    for (const [, named] of source.matchAll(RELATIVE_PATH)) {
      const path = resolve(dirname(file), named).replace(/\.js$/, '.ts');
      if (isIn('dist', path)) needs.add('build');
      if (isIn('src/fake-github', path)) needs.add('stand-in');
      if (isIn('test', path) && path.endsWith('.ts') && existsSync(path)) files.add(path);
    }
  }
  return [...needs];
}
