import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** Returns the path of a file that `npm run build` makes. It is right from both src and dist. */
export function builtFile(name: string): string {
  return fileURLToPath(new URL(`../../dist/${name}`, import.meta.url));
}

/** The build id is a hash of the sources and of package.json, so it changes with every upgrade. */
export function buildId(): string {
  return (JSON.parse(readFileSync(builtFile('build.json'), 'utf8')) as { id: string }).id;
}
