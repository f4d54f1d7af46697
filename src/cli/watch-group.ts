import logUpdate from 'log-update';
import type { StartedGroup } from '../client/group.js';
import type { GroupStatus } from '../core/queues/status.js';
import { EXIT, type ExitCode, type Io } from './io.js';
import { groupNews, groupView } from './view/group.js';

const EXIT_BY_STATE = {
  done: EXIT.done,
  working: EXIT.noVerdict,
  needs_human: EXIT.needsWork,
  cancelled: EXIT.needsWork,
} as const;

/** Follows a queue or a stack until nothing moves any more, or with `watch` until it ends. */
export async function watchGroup(
  io: Io,
  { title, joined, uiUrl, follow }: StartedGroup,
  flags: { detach?: boolean; watch?: boolean },
): Promise<ExitCode> {
  io.progress(`${joined ? 'Joined' : 'Started'} ${title}.${uiUrl ? ` Temporal UI: ${uiUrl}` : ''}`);
  const goesOn = 'It goes on in the background. The same command joins it again, and --cancel ends it.';
  if (flags.detach) {
    io.result({ joined, uiUrl }, () => goesOn);
    return EXIT.done;
  }
  let last: GroupStatus | undefined;
  const detach = (): never => {
    io.progress(`\nDetached. ${goesOn}`);
    if (io.isJson) io.result(last ?? {}, () => '');
    process.exit(EXIT.noVerdict);
  };
  process.once('SIGINT', detach);
  for await (const status of follow()) {
    if (io.isInteractive) logUpdate(groupView(status, Math.max(5, process.stdout.rows - 12)));
    else for (const line of groupNews(status, last)) io.progress(line);
    last = status;
    if (status.state !== 'working' && !flags.watch) break;
  }
  process.off('SIGINT', detach);
  if (io.isInteractive) logUpdate.clear();
  if (!last) return EXIT.noVerdict;
  printGroup(io, last);
  if (!last.hasEnded) io.progress(goesOn);
  return EXIT_BY_STATE[last.state];
}

export function printGroup(io: Io, status: GroupStatus): void {
  io.result(status, () => groupView(status));
}
