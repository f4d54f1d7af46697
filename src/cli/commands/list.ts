import type { Command } from 'commander';
import { EXIT, type Io } from '../io.js';
import { stateLabel } from '../view/status.js';
import { plain, table } from '../view/text.js';

export function list(program: Command, io: Io): void {
  program
    .command('list')
    .description('all runs, those that need a person first')
    .action(async () => {
      process.exitCode = await io.withClient(async (togreen) => {
        const runs = await togreen.list();
        const rows = runs.map((run) => [
          run.pull,
          stateLabel(run.state),
          `${run.round}/${run.maxRounds}`,
          plain(run.summary),
        ]);
        io.result({ runs }, () =>
          runs.length > 0
            ? table(['Pull request', 'State', 'Rounds', ''], rows)
            : 'No runs. `togreen drive` starts one.',
        );
        return EXIT.done;
      });
    });
}
