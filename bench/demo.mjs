import { execa } from 'execa';
import { importFromTests } from '../scripts/typescript/index.mjs';
import { secondsOf } from './support/measure.mjs';
import { CLI } from './support/world.mjs';

export default async function demo() {
  const { pathWithTemporal } = await importFromTests('support/temporal.ts');
  const env = { PATH: await pathWithTemporal() };
  const value = await secondsOf(() => execa(process.execPath, [CLI, 'demo'], { env }));
  return [{ measure: '`togreen demo`', value, unit: 's', target: 60 }];
}
