import { TogreenError } from '../core/errors.js';
import { type Actor, type Facts, type Pull, isSameAccount } from '../core/pull/facts.js';
import { nameOf, type PullRef, type RepoRef } from '../core/pull-ref.js';
import { readRecord } from '../core/pull/record/record.js';
import { isBranchLeft } from '../core/run/leftover-branch.js';
import type { Settings } from '../core/settings.js';
import type { PullContext } from '../github/client.js';
import type { Repository } from '../github/repository.js';
import { restLogin } from '../github/values.js';
import { isInsider } from '../github/write-access.js';
import { gitAuthorization } from '../git/credentials.js';

/** Throws, before anything is written, unless togreen may push to this pull request. */
export function requireDrivable(
  ref: PullRef,
  facts: Facts,
  repository: Repository,
  settings: Settings,
): void {
  const { pull, viewer } = facts;
  // A merged pull request may still be driven while togreen has its branch to delete.
  const state = isBranchLeft(pull, readRecord(facts), settings) ? 'open' : pull.state;
  const refusal =
    pullRefusal(ref, { ...pull, state }, viewer, settings) ?? repositoryRefusal(ref, repository, viewer);
  if (refusal) throw new TogreenError(refusal);
}

/** Returns why togreen may not drive this pull request, or undefined if it may. */
export function pullRefusal(
  ref: PullRef,
  pull: Pick<Pull, 'state' | 'isFork' | 'author'>,
  viewer: Actor,
  settings: Settings,
): string | undefined {
  const name = nameOf(ref);
  const author = restLogin(pull.author);
  const isAllowed =
    isSameAccount(pull.author, viewer) ||
    settings.allowAuthors.some((login) => login === '*' || login.toLowerCase() === author.toLowerCase());
  return [
    pull.state === 'merged' && `${name} is merged already, so there is nothing to drive.`,
    pull.state === 'closed' && `${name} is closed. Reopen it to have it driven.`,
    pull.isFork &&
      `${name} comes from a fork, and togreen pushes only within the repository. \`togreen check\` and \`togreen why\` work on it.`,
    !isAllowed &&
      `${name} is by ${author}, and the token is ${viewer.login}'s. To drive it anyway, add ${author} to \`allowAuthors\` in your config.yml.`,
  ].find((text) => text !== false);
}

/**
 * Refuses an author without write access, unless `allowAuthors` names them. `*` covers only people who can push,
 * because someone with read access can also open a pull request between two existing branches.
 */
export async function authorAccessRefusal(
  ctx: PullContext,
  author: Actor,
  viewer: Actor,
  { allowAuthors }: Settings,
): Promise<string | undefined> {
  const isNamed = allowAuthors.some((login) => login.toLowerCase() === author.login.toLowerCase());
  if (isNamed || (await isInsider(ctx, author, viewer))) return undefined;
  return `${nameOf(ctx.ref)} is by ${author.login}, who has no write access. To drive it anyway, name ${author.login} in \`allowAuthors\`.`;
}

export function repositoryRefusal(
  { owner, repo }: RepoRef,
  repository: Repository,
  viewer: Actor,
): string | undefined {
  if (repository.isArchived) return `${owner}/${repo} is archived. Unarchive it first.`;
  if (repository.canPush) return undefined;
  return `${viewer.login} has no permission to push to ${owner}/${repo}. Use a token with write access to its contents.`;
}

/**
 * Tells whether git would refuse a push with this token. The API shows only the account's role, and a token can
 * allow less. So this sends the first request of a push, which writes nothing, and looks for a 403.
 */
export async function isPushForbidden(cloneUrl: string, token: string): Promise<boolean> {
  if (!/^https?:/.test(cloneUrl)) return false;
  const response = await fetch(`${cloneUrl}/info/refs?service=git-receive-pack`, {
    headers: { authorization: gitAuthorization(token) },
    redirect: 'manual',
    signal: AbortSignal.timeout(10_000),
  }).catch(() => null);
  await response?.body?.cancel();
  return response?.status === 403;
}
