import { z } from 'zod';
import { PassingError } from '../core/errors.js';
import type { PullContext, RepoContext } from './client.js';
import { query, queryPull } from './graphql.js';
import { PageSize } from './page-size.js';
import { MAX_PAGES, PAGE_SIZE, type Listing } from './rest.js';

export interface Page<Node> {
  nodes: Node[];
  pageInfo: z.infer<typeof pageInfo>;
}

export const pageInfo = z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() });

/** A paged GraphQL list. Its first page is usually part of a larger query, and `readRest` fetches the others. */
export class Connection<Node> {
  readonly page: z.ZodType<Page<Node>>;

  constructor(
    private readonly shape: { parent: string; field: string; nodeFields: string; optional?: string[] },
    node: z.ZodType<Node>,
  ) {
    this.page = z.object({ nodes: z.array(node), pageInfo });
  }

  firstPage(size = PAGE_SIZE): string {
    return this.#select(`first: ${size}`);
  }

  /** Reads this list of the pull request from its first page, in queries of its own. */
  async readAll(ctx: PullContext, maxPages: number): Promise<Listing<Node>> {
    const { id, page } = await queryPull(
      ctx,
      { action: `read the ${this.shape.field}`, fields: `id page: ${this.firstPage()}` },
      z.object({ id: z.string(), page: this.page }),
    );
    return this.readRest(ctx, id, page, maxPages);
  }

  async readRest(
    ctx: RepoContext,
    parentId: string,
    first: Page<Node>,
    maxPages = MAX_PAGES,
  ): Promise<Listing<Node>> {
    const items = [...first.nodes];
    const size = new PageSize();
    // A short first page does not count toward the limit.
    let asked = items.length < PAGE_SIZE ? 0 : PAGE_SIZE;
    let last = first;
    while (last.pageInfo.hasNextPage && asked < maxPages * PAGE_SIZE) {
      const after = last.pageInfo.endCursor;
      last = await size.read((count) => this.#readAfter(ctx, parentId, after, count));
      items.push(...last.nodes);
      asked += size.current;
    }
    return { items, isTruncated: last.pageInfo.hasNextPage };
  }

  async #readAfter(ctx: RepoContext, id: string, after: string | null, size: number): Promise<Page<Node>> {
    const { parent, field, optional } = this.shape;
    const document = `query ($id: ID!, $after: String) {
      node(id: $id) { ... on ${parent} { page: ${this.#select(`first: ${size}, after: $after`)} } }
    }`;
    const { node } = await query(
      ctx,
      { action: `read more ${field}`, document, variables: { id, after }, optional, mayBeGone: true },
      z.object({ node: z.object({ page: this.page }).nullable() }),
    );
    if (!node) throw new PassingError(`A list of ${field} was deleted while it was being read. Try again.`);
    return node.page;
  }

  #select(range: string): string {
    const { field, nodeFields } = this.shape;
    return `${field}(${range}) { pageInfo { hasNextPage endCursor } nodes { ${nodeFields} } }`;
  }
}
