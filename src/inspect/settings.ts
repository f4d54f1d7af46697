import { readOperatorConfig, REPOSITORY_CONFIG_PATHS, resolveSettings } from '../config/settings.js';
import type { Settings } from '../core/settings.js';
import type { RepoContext } from '../github/client.js';
import { readDefaultBranchFile } from '../github/files.js';
import type { Access } from './access.js';

/** The repository's file comes from its default branch, so a pull request cannot change its own rules. */
export async function readSettings(
  access: Access,
  pull: RepoContext,
  flags: Record<string, unknown>,
): Promise<Settings> {
  const operator = await readOperatorConfig(access.env);
  // A mistake on this machine is told before GitHub is asked anything.
  resolveSettings({ operator, repository: null, flags });
  const repository = await readDefaultBranchFile(pull, [...REPOSITORY_CONFIG_PATHS]);
  return resolveSettings({ operator, repository, flags });
}
