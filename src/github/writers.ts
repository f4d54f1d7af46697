import { isSameAccount } from '../core/facts.js';
import type { RepoContext } from './client.js';
import { inBatches } from './in-batches.js';
import type { PostNode } from './lists.js';
import type { Overview } from './overview.js';
import { allowsWriting, hasWriteAccess } from './write-access.js';

const PERMISSION_LIFE_MS = 5 * 60_000;

/** The logins, among the people who wrote these posts, that have write access. */
export async function readWriters(
  ctx: RepoContext,
  { viewer, repository }: Overview,
  posts: PostNode[],
): Promise<string[]> {
  async function isWriter({ author, authorAssociation }: PostNode): Promise<boolean> {
    if (isSameAccount(author, viewer)) return allowsWriting(repository.viewerPermission ?? '');
    // An organization's members and collaborators may be mere readers. A person's collaborators can all write.
    const isSurelyWriter =
      authorAssociation === 'OWNER' ||
      (authorAssociation === 'COLLABORATOR' && repository.owner.__typename === 'User');
    return canWrite(ctx, author.login, isSurelyWriter);
  }

  const byPeople = posts.filter(({ author }) => !author.isBot && author.login !== 'ghost');
  const onePerPerson = [...new Map(byPeople.map((post) => [post.author.login, post])).values()];
  const verdicts = await inBatches(onePerPerson, isWriter);
  return onePerPerson.filter((_, index) => verdicts[index]).map((post) => post.author.login);
}

async function canWrite(ctx: RepoContext, username: string, ifRefused: boolean): Promise<boolean> {
  const { permissions } = ctx.github;
  const key = `${ctx.ref.owner}/${ctx.ref.repo}/${username}`.toLowerCase();
  const known = permissions.get(key);
  if (known && Date.now() - known.readAt < PERMISSION_LIFE_MS) return known.canWrite;

  const verdict = await hasWriteAccess(ctx, username, ifRefused);
  permissions.set(key, { canWrite: verdict, readAt: Date.now() });
  return verdict;
}
