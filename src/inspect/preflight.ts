import { TogreenError } from '../core/errors.js';
import type { Facts } from '../core/facts.js';
import { nameOf, type PullRef } from '../core/pull-ref.js';
import { isSameAccount } from '../core/record/read-marker.js';
import type { Settings } from '../core/settings.js';
import type { Repository } from '../github/repository.js';

/** Throws, before anything is written, unless togreen may push to this pull request. */
export function requireDrivable(
  ref: PullRef,
  { pull, viewer }: Facts,
  repository: Repository,
  settings: Settings,
): void {
  const name = nameOf(ref);
  const author = `${pull.author.login}${pull.author.isBot ? '[bot]' : ''}`;
  const isAllowed =
    isSameAccount(pull.author, viewer) ||
    settings.allowAuthors.some((login) => login === '*' || login.toLowerCase() === author.toLowerCase());
  const refusal = [
    pull.state === 'merged' && `${name} is merged already, so there is nothing to drive.`,
    pull.state === 'closed' && `${name} is closed. Reopen it to have it driven.`,
    pull.isFork &&
      `${name} comes from a fork, and togreen pushes only within the repository. \`togreen check\` and \`togreen why\` work on it.`,
    !isAllowed &&
      `${name} is by ${author}, and the token is ${viewer.login}'s. To drive it anyway, add ${author} to \`allowAuthors\` in your config.yml.`,
    repository.isArchived && `${ref.owner}/${ref.repo} is archived. Unarchive it first.`,
    !repository.canPush &&
      `${viewer.login} has no permission to push to ${ref.owner}/${ref.repo}. Use a token with write access.`,
  ].find((text) => text !== false);
  if (refusal) throw new TogreenError(refusal);
}
