import { existsSync, readFileSync } from 'node:fs';
import { execa } from 'execa';
import { describeService } from '../../dist/temporal/index.js';

export async function secondsOf(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** The first sample only warms the caches. */
export async function medianOf(count, sample) {
  await sample();
  const samples = [];
  while (samples.length < count) samples.push(await sample());
  return samples.sort((one, other) => one - other)[Math.floor(count / 2)];
}

/** Runs the built CLI. A command that went wrong must not pass for a quick one. */
export async function command(world, exitCode, ...args) {
  const result = await world.cli(args);
  if (result.exitCode === exitCode) return result;
  throw new Error(`togreen ${args.join(' ')} exited ${result.exitCode}.\n${result.stdout}\n${result.stderr}`);
}

/** The embedded worker's resident memory in MB. Only Linux keeps the peak; elsewhere it is the present size. */
export async function workerMemory({ env }) {
  const [{ pid }] = (await describeService(env)).workers;
  const megabytes = (kibibytes) => (Number(kibibytes) * 1024) / 1e6;
  const now = megabytes((await execa('ps', ['-o', 'rss=', '-p', String(pid)])).stdout);
  const status = `/proc/${pid}/status`;
  const peak = existsSync(status) ? megabytes(/VmHWM:\s*(\d+)/.exec(readFileSync(status, 'utf8'))[1]) : now;
  return { now, peak };
}
