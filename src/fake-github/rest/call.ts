import type { z } from 'zod';
import type { Answer, Incoming } from '../http/exchange.js';
import type { LogStore } from '../http/log-store.js';
import { authorize } from '../model/access.js';
import type { Account, Permission, Role, Token } from '../model/accounts.js';
import { ApiError, found } from '../model/errors.js';
import type { Issue } from '../model/issue.js';
import { Pull } from '../model/pull.js';
import type { Repo } from '../model/repo.js';
import type { World } from '../model/world.js';

export interface Services {
  world: World;
  logs: LogStore;
}

export type Json = Record<string, unknown>;

/** Handlers by route, as OpenAPI spells it, with `R` for `/repos/{owner}/{repo}`. The first match wins. */
export type Routes = Readonly<Record<string, (call: Call) => Answer>>;

export const ok = (json: unknown): Answer => ({ status: 200, json });
export const created = (json: unknown): Answer => ({ status: 201, json });
export const noContent = (): Answer => ({ status: 204 });

/** One REST request, as a handler sees it. */
export class Call {
  /** Query parameters that no handler has looked at. */
  readonly unread: Set<string>;

  constructor(
    readonly services: Services,
    readonly token: Token,
    private readonly incoming: Incoming,
    private readonly params: Record<string, string>,
  ) {
    this.unread = new Set(incoming.url.searchParams.keys());
  }

  get world(): World {
    return this.services.world;
  }

  get account(): Account {
    return this.token.account;
  }

  param(name: string): string {
    return decodeURIComponent(this.params[name] ?? '');
  }

  query(name: string): string | undefined {
    this.unread.delete(name);
    return this.incoming.url.searchParams.get(name) ?? undefined;
  }

  /** Whether a value passes the filter in a query parameter, if there is one. */
  passes(name: string): (...values: unknown[]) => boolean {
    const wanted = this.query(name);
    return (...values) => wanted === undefined || values.map(String).includes(wanted);
  }

  body<Schema extends z.ZodType>(schema: Schema): z.output<Schema> {
    const result = schema.safeParse(this.incoming.json ?? {});
    if (result.success) return result.data;
    const problems = result.error.issues.map(({ path, message }) => `For '${path.join('/')}', ${message}.`);
    throw new ApiError(422, `Invalid request.\n\n${problems.join('\n')}`);
  }

  repo(permission: Permission = 'metadata:read', role?: Role): Repo {
    const repo = found(this.world.visibleRepo(`${this.param('owner')}/${this.param('repo')}`, this.account));
    authorize(this.token, repo, permission, role);
    return repo;
  }

  pull(permission: Permission = 'pull_requests:read', role?: Role): Pull {
    return found(this.repo(permission, role).pull(Number(this.param('pull_number'))));
  }

  issue(access: 'read' | 'write' = 'read', role?: Role): Issue {
    const issue = found(this.repo().numbered[Number(this.param('issue_number')) - 1]);
    this.repo(`${issue instanceof Pull ? 'pull_requests' : 'issues'}:${access}`, role);
    return issue;
  }

  withId<Item extends { id: number }>(items: Item[], param: string): Item {
    return found(items.find(({ id }) => id === Number(this.param(param))));
  }

  /** One page with its `Link` header. `wrap` is for the lists that come inside an object. */
  page<Item>(
    items: Item[],
    shape: (item: Item) => unknown,
    wrap = (list: unknown[]): unknown => list,
  ): Answer {
    const size = Math.min(Number(this.query('per_page')) || 30, 100);
    const current = Number(this.query('page')) || 1;
    const last = Math.ceil(items.length / size);
    const relations = {
      ...(current > 1 && { prev: current - 1, first: 1 }),
      ...(current < last && { next: current + 1, last }),
    };
    const links = Object.entries(relations).map(([relation, page]) => {
      const url = new URL(this.incoming.url);
      url.pathname = this.incoming.prefix + url.pathname;
      url.searchParams.set('page', String(page));
      return `<${url.href}>; rel="${relation}"`;
    });
    const json = wrap(items.slice((current - 1) * size, current * size).map(shape));
    return { status: 200, json, headers: links.length > 0 ? { link: links.join(', ') } : {} };
  }

  counted<Item>(key: string, items: Item[], shape: (item: Item) => unknown): Answer {
    return this.page(items, shape, (list) => ({ total_count: items.length, [key]: list }));
  }

  /** Applies `since`, `sort` and `direction`. */
  sorted<Item extends { id: number; updatedAt: number }>(items: Item[], usual: 'asc' | 'desc'): Item[] {
    const since = Date.parse(this.query('since') ?? '') || 0;
    const byUpdate = this.query('sort') === 'updated';
    const sign = (this.query('direction') ?? usual) === 'asc' ? 1 : -1;
    return items
      .filter(({ updatedAt }) => updatedAt >= since)
      .sort((one, other) => sign * ((byUpdate ? one.updatedAt - other.updatedAt : 0) || one.id - other.id));
  }

  /** Applies `state`. */
  inState<Item extends Issue>(items: Item[]): Item[] {
    const state = this.query('state') ?? 'open';
    return items.filter(({ isOpen }) => state === 'all' || isOpen === (state === 'open'));
  }
}
