import { type Command, Option } from 'commander';
import { addRunFlags } from './setting-flags.js';

export type GroupFlags = Record<string, unknown> & {
  agents?: number;
  detach?: boolean;
  cancel?: boolean;
  /** Only `drain` has this flag. */
  watch?: boolean;
};

/** Adds the flags that `drain` and `stack` share. */
export function addGroupFlags(command: Command): Command {
  return addRunFlags(command)
    .option('--agents <n>', 'how many agents may work at once (default: 2)', Number)
    .option('--detach', 'return at once')
    .addOption(new Option('--cancel', 'end it, and the runs that it started').conflicts(['detach', 'watch']));
}
