// Recognises in the text of a failed check the failures that no change of the code can mend.

/** The Actions runner prints these lines when it or GitHub fails. */
const RUNNER_LOST = [
  /^(?:##\[error\])?The runner has received a shutdown signal/,
  /^(?:##\[error\])?The (?:self-hosted |hosted )?runner\b.* (?:lost communication with the server|encountered an error)/,
  /^(?:##\[error\])?The job was not acquired by Runner/,
  /^(?:##\[error\])?GitHub Actions has encountered an internal error/,
  /^##\[error\].{0,40}(?:API rate limit exceeded|exceeded a secondary rate limit)/,
];

const NO_SPACE = /No space left on device|not enough space on the disk|You are running out of disk space/i;

/** A tool prints these lines when it gives up on a download. Warnings about a retry do not match. */
const FAILED_DOWNLOAD = [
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

/** A failed request to a server that the job started itself points to the code, not to the network. */
const LOOPBACK = /localhost|127\.0\.0\.1|\[::1\]/;

/** These lines show that a test or a compiler rejected the code, whatever else went wrong. */
const CODE_FAILURE =
  /^(?:FAIL(?:ED)?\b|--- FAIL|not ok |[●✕✖✗] )|(?<!(?:[Aa]ttempt|[Tt]ry|[Bb]uild) #?)\b[1-9]\d* (?:failed|failing|failures?)\b|\b(?:Failures|Failed): +[1-9]|AssertionError|\berror (?:TS|CS)\d|error\[E\d|test result: FAILED/;
/** Compilers and linters name the place of an error, or count their errors. */
const CODE_ERROR =
  /^(?:##\[error\])?[^\s:]+\.[a-z]\w*:\d+:(?:\d+: (?!\w*warning|not(?:ic)?e|info)| (?:error|failure)\b)|^Found [1-9]\d* errors?\b/i;

/** GitHub or another service has refused to do the work, for want of money, quota or a secret. */
const ACCOUNT = [
  /job was not started because|Actions budget|storage quota has been hit/i,
  /(?:out of|not enough) build (?:credits|minutes)|no credits are available|Authorization required to deploy/i,
  /used your limit of|Deployment rate limited/i,
  /^(?:##\[error\])?(?:[\w ]*(?:[Ee]rror|GraphQL|gh)(?: message)?: ){0,3}(?:Input required and not supplied|Resource not accessible by|Bad credentials)/,
  /^##\[error\].{0,40}(?:Username and password required|Credentials could not be loaded|Unable to get ACTIONS_ID_TOKEN)/,
  /^npm (?:ERR!|error) code (?:E401|ENEEDAUTH)/,
];

const TIME_LIMIT =
  /exceeded the maximum execution time|^(?:##\[error\])?The action\b.* has timed out|Too long with no output/;

/** What a check of the pull request itself, and not of its code, can be about. */
export type RuleTopic = 'threads' | 'labels' | 'description' | 'commits';

const COMMIT_CHECK = /\b(?:dco|cla)\b|commit.?lint|lint.?commit|sign.?off/i;

/** Tests speak of labels and threads too, so `name` or the line itself must show that the pull request is meant. */
const RULES: { topic: RuleTopic; name: RegExp; line: RegExp }[] = [
  {
    topic: 'threads',
    name: /thread|conversation|resolved|review|comment/i,
    line: /\b(?:unresolved|open) (?:\w+ )?(?:thread|conversation|comment|discussion)|(?:thread|conversation)s?\b.{0,30}\b(?:un)?resolved/i,
  },
  { topic: 'labels', name: /label/i, line: /\blabel(?:s|led)?\b/i },
  {
    topic: 'description',
    name: /\b(?:pr|pull.request)\b.*(?:title|description|body)|semantic.?(?:pr\b|pull|title|$)/i,
    line: /\b(?:title|description)\b/i,
  },
  {
    topic: 'commits',
    name: COMMIT_CHECK,
    line: /sign(?:ed)?.?off|commit message|\bCLA\b|\[(?:subject|type|scope|header|body|footer)-[a-z-]+\]/i,
  },
];
const ABOUT_PULL_REQUEST = /\b(?:PR|[Pp]ull [Rr]equest|review (?:thread|conversation)s?)\b|Label error/;
/** A log may also just quote the pull request, so the line must find fault with it. */
const COMPLAINT =
  /\b(?:must|should|needs?|require[sd]?|missing|invalid|error|fail\w*|no|not|unresolved|open|please|blocked)\b|n't\b/i;
/** A check that offers a label in place of a changelog entry is still mended by that entry. */
const ASKS_FOR_FILE = /change(?:log|set)|news fragment|release note/i;

/** With nothing but these words, a text says no more than that the check failed. */
const STOCK_WORDS = new Set(
  `a after an at be build builds built by cannot check checks ci click code commit complete completed could deploy
  deployment detail details during error errored errors exit fail failed failing fails failure finished for had has have
  here hour hours in is it job jobs log logs min minute minutes more not of on pipeline preview process request pull pr
  run sec second seconds see status step test tests the this to view was with workflow your appveyor azure bitrise
  buildkite circleci drone gitlab jenkins netlify semaphore teamcity travis vercel
  aborted aws canceled cancelled codebuild docs due project read something stopped were wrong`.split(/\s+/),
);

const MAX_LINE_LENGTH = 1000;

/** A sign that the code is not at fault, with the line that shows it. */
export type FailureSign = { line: string } & (
  { kind: 'infrastructure' | 'account' | 'time_limit' } | { kind: 'rule'; topic: RuleTopic }
);

/** In doubt this returns null, and the failure is blamed on the code. */
export function findSign(checkName: string, text: string): FailureSign | null {
  // Cargo and uv give the reason for an error on lines of their own.
  const lines = linesOf(
    linesOf(text)
      .filter(Boolean)
      .join('\n')
      .replace(/\nCaused by:\s?/g, ': '),
  );
  // A linter of commit messages reports in the style of a linter of code.
  if (lines.some(showsCodeFailure)) return COMMIT_CHECK.test(checkName) ? findRule(checkName, lines) : null;
  const find = (
    kind: 'infrastructure' | 'account' | 'time_limit',
    test: (line: string) => boolean,
  ): FailureSign | null => {
    const line = lines.find(test);
    return line === undefined ? null : { kind, line };
  };
  const isLost = (line: string): boolean => RUNNER_LOST.some((pattern) => pattern.test(line));
  return (
    find('account', (line) => ACCOUNT.some((pattern) => pattern.test(line))) ??
    find('time_limit', (line) => TIME_LIMIT.test(line)) ??
    find('infrastructure', (line) => isLost(line) || NO_SPACE.test(line) || isFailedFetch(line)) ??
    findRule(checkName, lines)
  );
}

/** Whether a text says anything about what went wrong. "Build 412 failed" does not. */
export function isEvidence(checkName: string, text: string): boolean {
  const wordsIn = (it: string): string[] =>
    it
      .toLowerCase()
      .replace(/https?:\/\/\S+|\b(?:cancell?ed|aborted|stopped) by .*/g, '')
      .match(/\p{L}{2,}/gu) ?? [];
  const name = new Set(wordsIn(checkName));
  return wordsIn(text).filter((word) => !STOCK_WORDS.has(word) && !name.has(word)).length > 0;
}

/** Returns the lines that say what failed, without what differs from one run of the same failure to the next. */
export function gistOf(text: string): string[] {
  const lines = linesOf(text).filter((line) => line !== '');
  const telling = lines.filter((line) => showsCodeFailure(line) || /error|expected|received/i.test(line));
  const isTelling = telling.some((line) => !line.includes('Process completed with exit code'));
  const changing =
    /\b[\da-f-]{7,}\b|\d[\d.:]* ?(?:m?s|sec(?:onds)?)\b|\d\d:\d\d[\d:.]*|\b0x[\da-f]+|(?<=(?:localhost|127\.0\.0\.1|::1\]?|\(node):|\bpid[ :=])\d+|\/tmp\/\S+|https?:\/\/\S+/gi;
  return [...new Set((isTelling ? telling : lines).map((line) => line.replace(changing, '')))].sort();
}

function showsCodeFailure(line: string): boolean {
  return CODE_FAILURE.test(line) || CODE_ERROR.test(line);
}

function linesOf(text: string): string[] {
  return text.split('\n').map((line) => line.slice(0, MAX_LINE_LENGTH).trim());
}

function findRule(checkName: string, lines: string[]): FailureSign | null {
  if ([checkName, ...lines].some((line) => ASKS_FOR_FILE.test(line))) return null;
  for (const { topic, name, line: pattern } of RULES) {
    const line = lines.findLast(
      (one) =>
        pattern.test(one) && (name.test(checkName) || (ABOUT_PULL_REQUEST.test(one) && COMPLAINT.test(one))),
    );
    if (line !== undefined) return { kind: 'rule', topic, line };
  }
  return null;
}

function isFailedFetch(line: string): boolean {
  return (
    FAILED_DOWNLOAD.some((pattern) => pattern.test(line)) && NETWORK_FAULT.test(line) && !LOOPBACK.test(line)
  );
}
