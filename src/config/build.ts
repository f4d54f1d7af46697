import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** A file that `npm run build` makes. The path holds from src, where tests run, as from dist. */
export function builtFile(name: string): string {
  return fileURLToPath(new URL(`../../dist/${name}`, import.meta.url));
}

/** A hash of the sources and of package.json, so it changes with every upgrade. */
export function buildId(): string {
  return (JSON.parse(readFileSync(builtFile('build.json'), 'utf8')) as { id: string }).id;
}
