import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { realPathOf, searchPath } from './paths.js';

/** Version managers, by the variable that locates each and its usual place in the home folder. */
const VERSION_MANAGERS = {
  ASDF_DATA_DIR: '.asdf',
  FNM_DIR: '.local/share/fnm',
  MISE_DATA_DIR: '.local/share/mise',
  NVM_DIR: '.nvm',
  PYENV_ROOT: '.pyenv',
  RBENV_ROOT: '.rbenv',
  RUSTUP_HOME: '.rustup',
  SDKMAN_DIR: '.sdkman',
  VOLTA_HOME: '.volta',
};

/** The programs in `~/.local/bin` keep their code in these folders of `~/.local`. */
const USER_INSTALLS = ['lib', 'pipx', 'share/pipx', 'share/uv/python', 'share/uv/tools'];

export const TOOLCHAIN_VARIABLES = [...Object.keys(VERSION_MANAGERS), 'JAVA_HOME', 'GOROOT', 'DOTNET_ROOT'];

/** The variables that let version managers find their files when `HOME` points elsewhere. */
export function versionManagerVariables(env: NodeJS.ProcessEnv, home: string): Record<string, string> {
  const locations = Object.entries(VERSION_MANAGERS).map(
    ([name, usual]) => [name, env[name] ?? join(home, usual)] as const,
  );
  return Object.fromEntries(locations.filter(([, folder]) => existsSync(folder)));
}

/** What the programs on `PATH` need to read in order to run. */
export function toolchainPaths(env: NodeJS.ProcessEnv, home: string): string[] {
  return [
    ...Object.values(versionManagerVariables(env, home)),
    ...TOOLCHAIN_VARIABLES.flatMap((name) => env[name] ?? []),
    ...USER_INSTALLS.map((folder) => join(home, '.local', folder)),
    ...searchPath(env).flatMap((folder) => [folder, ...installationOf(folder, home)]),
  ];
}

/**
 * Returns the parent of a `bin` folder if a tool is installed there. A parent that may hold personal files
 * stays hidden.
 */
function installationOf(bin: string, home: string): string[] {
  const parent = dirname(bin);
  if (basename(parent) === 'node_modules') return [parent];
  const has = (name: string): boolean => existsSync(join(parent, name));
  const isPersonal = has('.git') || realPathOf(parent) === realPathOf(join(home, '.local'));
  return basename(bin) === 'bin' && (has('lib') || has('libexec')) && !isPersonal ? [parent] : [];
}
