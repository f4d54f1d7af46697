import { delimiter, dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findTemporalBinary } from '../../src/temporal/embedded/binary.js';

/** The Temporal CLI that all tests share. `npm test` installs it beforehand, into the same home. */
export function temporalBinary(): Promise<string> {
  const home = fileURLToPath(new URL('../../.cache/togreen', import.meta.url));
  return findTemporalBinary({ ...process.env, TOGREEN_HOME: home });
}

/** A PATH on which a scratch home finds that binary, and so installs none of its own. */
export async function pathWithTemporal(): Promise<string> {
  return [dirname(await temporalBinary()), process.env.PATH].join(delimiter);
}
