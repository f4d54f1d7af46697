import { register } from 'node:module';

register('./hooks.mjs', import.meta.url);

/** Lets a script or a benchmark use the tests' support code. The path starts in `test`. */
export function importFromTests(path) {
  return import(new URL(`../../test/${path}`, import.meta.url).href);
}
