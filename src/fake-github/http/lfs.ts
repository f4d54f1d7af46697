import { createHash, randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Repo } from '../model/repo.js';
import type { World } from '../model/world.js';
import type { Answer, Incoming, Plan } from './exchange.js';
import { mayWrite } from './git-transport.js';

export const LFS_STORAGE = '/lfs-storage/';
const BATCH_PATH = /^\/([^/]+\/[^/]+)\.git\/info\/lfs\/objects\/batch$/;

const batchSchema = z.object({
  operation: z.enum(['download', 'upload']),
  objects: z.array(z.object({ oid: z.string().regex(/^[0-9a-f]{64}$/), size: z.number() })),
});
type Operation = z.infer<typeof batchSchema>['operation'];

/** Serves the batch API of Git LFS, and the storage that it points to. The storage takes no token, only its own login. */
export class LfsServer {
  private readonly grants = new Map<string, { repo: Repo; oid: string; operation: Operation }>();

  constructor(private readonly world: World) {}

  plan(incoming: Incoming): Plan | undefined {
    const { pathname } = incoming.url;
    const fullName = BATCH_PATH.exec(pathname)?.[1];
    const common = { api: 'git', cost: 0 } as const;
    if (fullName)
      return { ...common, operation: 'lfs batch', isWrite: false, run: () => this.batch(fullName, incoming) };
    if (!pathname.startsWith(LFS_STORAGE)) return undefined;
    const operation = incoming.message.method === 'PUT' ? 'upload' : 'download';
    const run = (): Answer => this.transfer(operation, incoming);
    return { ...common, operation: `lfs ${operation}`, isWrite: operation === 'upload', run };
  }

  private batch(fullName: string, { token, json, message }: Incoming): Answer {
    const request = batchSchema.safeParse(json).data;
    if (!request) return answer(422, { message: 'Invalid request' });
    const { operation } = request;
    const repo = this.world.findRepo(fullName);
    const isAnonymousRead =
      operation === 'download' && repo?.isPrivate === false && !message.headers.authorization;
    if (!token && !isAnonymousRead) return answer(401, { message: 'Requires authentication' });
    if (!repo || (token && !repo.roleOf(token.account))) return answer(404, { message: 'Not Found' });
    if (
      token &&
      !(operation === 'upload' ? mayWrite(token, repo) : token.allows('contents:read') || !repo.isPrivate)
    )
      return answer(403, { message: `Permission to ${repo.fullName} denied to ${token.account.login}.` });

    const objects = request.objects.map(({ oid, size }) => {
      const isStored = repo.lfsObjects.has(oid);
      if (operation === 'upload' && isStored) return { oid, size };
      if (operation === 'download' && !isStored)
        return { oid, size, error: { code: 404, message: 'Object does not exist on the server' } };
      const login = `RemoteAuth ${randomUUID()}`;
      this.grants.set(login, { repo, oid, operation });
      const action = { href: this.world.url + LFS_STORAGE + oid, header: { Authorization: login } };
      return { oid, size, authenticated: true, actions: { [operation]: action } };
    });
    return answer(200, { transfer: 'basic', objects });
  }

  private transfer(operation: Operation, { message, raw, url }: Incoming): Answer {
    const logins = message.headersDistinct.authorization ?? [];
    const grant = logins.length === 1 ? this.grants.get(logins[0] ?? '') : undefined;
    if (grant?.operation !== operation || url.pathname !== LFS_STORAGE + grant.oid)
      return answer(403, { message: 'Forbidden' });
    if (operation === 'download') return { status: 200, bytes: grant.repo.lfsObjects.get(grant.oid) };
    if (createHash('sha256').update(raw).digest('hex') !== grant.oid)
      return answer(422, { message: 'The content does not match its id' });
    grant.repo.storeInLfs(raw);
    return { status: 200 };
  }
}

function answer(status: number, json: unknown): Answer {
  return { status, headers: { 'content-type': 'application/vnd.git-lfs+json' }, json };
}
