/** How a package manager brings its lockfile in line with the manifest beside it. */
export interface LockfileTool {
  program: string;
  /** A shell command. Where the package manager allows that, it installs nothing and runs no script. */
  command: string;
}

const tool = (program: string, args: string): LockfileTool => ({ program, command: `${program} ${args}` });
const NPM = tool('npm', 'install --package-lock-only --ignore-scripts --no-audit --no-fund');

const TOOLS = new Map<string, LockfileTool>([
  ['package-lock.json', NPM],
  ['npm-shrinkwrap.json', NPM],
  ['pnpm-lock.yaml', tool('pnpm', 'install --lockfile-only --no-frozen-lockfile --ignore-scripts')],
  ['bun.lock', tool('bun', 'install --lockfile-only --ignore-scripts')],
  ['Cargo.lock', tool('cargo', 'update --workspace')],
  ['go.sum', tool('go', 'mod tidy')],
  ['uv.lock', tool('uv', 'lock')],
  ['Gemfile.lock', tool('bundle', 'lock')],
  [
    'yarn.lock',
    {
      program: 'yarn',
      // Yarn 1 and its successors share no flag for this.
      command:
        'if grep -q ^__metadata: yarn.lock; then yarn install --mode=update-lockfile --no-immutable; ' +
        'else yarn install --ignore-scripts --non-interactive; fi',
    },
  ],
]);

const OTHER_LOCKFILE = /\.lock(?:b|file|\.json|\.hcl)?$|^Package\.resolved$|^go\.work\.sum$/;

const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export function isLockfile(path: string): boolean {
  return TOOLS.has(nameOf(path)) || OTHER_LOCKFILE.test(nameOf(path));
}

export function toolFor(path: string): LockfileTool | undefined {
  return TOOLS.get(nameOf(path));
}
