/** The job never reached a verdict on the code. */
const INTERRUPTED = ['cancelled', 'startup_failure', 'stale'];

/** Said by the runner about itself. */
const RUNNER_LOST = [
  /^(?:##\[error\])?The runner has received a shutdown signal/,
  /^(?:##\[error\])?The (?:self-hosted |hosted )?runner\b.* (?:lost communication with the server|encountered an error)/,
  /^(?:##\[error\])?The job was not acquired by Runner/,
  /^(?:##\[error\])?GitHub Actions has encountered an internal error/,
];

const NO_SPACE = /No space left on device|not enough space on the disk|You are running out of disk space/i;

/** A tool that gave up while fetching something. Warnings about a retry are not among them. */
const FETCHING = [
  /^npm (?:ERR!|error) (?:code|errno|network|5\d\d) /,
  /ERR_PNPM_(?:META_)?FETCH|^error (?:An unexpected error occurred|Error): "?https?:/,
  /^ERROR: (?:Could not install packages|HTTP error)|^pip\._vendor\./,
  /^error: (?:failed to (?:download|fetch|get)|download of)/i,
  /^go: .*https?:\/\//,
  /Could not (?:transfer artifact|GET|HEAD) /,
  /Gem::RemoteFetcher|Bundler::(?:HTTPError|Fetcher)|error NU1301/,
  /^E: Failed to fetch |^curl: \(\d+\) /,
  /^(?:##\[error\])?(?:fatal: unable to access|error: RPC failed)/,
  /Error response from daemon: |failed to (?:resolve source metadata|pull image)/,
  /^##\[error\].*(?:Failed to (?:download|resolve action)|Unexpected HTTP response|Response status code)/,
];

const NETWORK_FAULT =
  /E(?:CONNRESET|TIMEDOUT|AI_AGAIN|NETUNREACH|SOCKETTIMEDOUT)|ERR_SOCKET_TIMEOUT|socket hang up|connection (?:was )?reset|timed out|(?:i\/o|handshake) timeout|temporary failure (?:in name resolution|resolving)|could not resolve host|bad gateway|service unavailable|gateway time-?out|internal server error|too ?many ?requests|(?:\bE|FETCH_|(?:error|status|code|response|HTTP):? )(?:50[0234]|429)\b/i;

/** The job's own server is the code's business. */
const LOOPBACK = /localhost|127\.0\.0\.1|\[::1\]/;

/** A test or a compiler has judged the code, whatever else went wrong. */
const VERDICT =
  /^(?:FAIL(?:ED)?\b|--- FAIL|not ok |[●✕✖✗] )|\b[1-9]\d* (?:failed|failing|failures?)\b|\b(?:Failures|Failed): +[1-9]|AssertionError|\berror (?:TS|CS)\d|error\[E\d|test result: FAILED/;

const MAX_LINE_LENGTH = 1000;

/** Whether running the job again, unchanged, could pass. In doubt a failure is real. */
export function isInfrastructureFailure({
  conclusion,
  log,
}: {
  conclusion: string | null;
  log: string | null;
}): boolean {
  if (INTERRUPTED.includes(conclusion?.toLowerCase() ?? '')) return true;
  const lines = (log ?? '').split('\n').map((line) => line.slice(0, MAX_LINE_LENGTH).trim());
  if (lines.some((line) => VERDICT.test(line))) return false;
  return lines.some(
    (line) => RUNNER_LOST.some((pattern) => pattern.test(line)) || NO_SPACE.test(line) || isFailedFetch(line),
  );
}

function isFailedFetch(line: string): boolean {
  return FETCHING.some((pattern) => pattern.test(line)) && NETWORK_FAULT.test(line) && !LOOPBACK.test(line);
}
