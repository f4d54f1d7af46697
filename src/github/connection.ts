import { z } from 'zod';
import { PassingError } from '../core/errors.js';
import type { RepoContext } from './client.js';
import { query } from './graphql.js';
import { MAX_PAGES, PAGE_SIZE, type Listing } from './rest.js';

export interface Page<Node> {
  nodes: Node[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

/** A paged GraphQL list. Its first page rides along in a larger query; `readRest` fetches the others. */
export class Connection<Node> {
  readonly page: z.ZodType<Page<Node>>;

  constructor(
    private readonly shape: { parent: string; field: string; nodeFields: string; optional?: string[] },
    node: z.ZodType<Node>,
  ) {
    this.page = z.object({
      nodes: z.array(node),
      pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
    });
  }

  firstPage(size = PAGE_SIZE): string {
    return this.#select(`first: ${size}`);
  }

  async readRest(
    ctx: RepoContext,
    parentId: string,
    first: Page<Node>,
    maxPages = MAX_PAGES,
  ): Promise<Listing<Node>> {
    const items = [...first.nodes];
    let { pageInfo } = first;
    // A short first page does not count toward the limit.
    for (
      let pages = Math.floor(items.length / PAGE_SIZE);
      pageInfo.hasNextPage && pages < maxPages;
      pages++
    ) {
      const page = await this.#readAfter(ctx, parentId, pageInfo.endCursor);
      items.push(...page.nodes);
      pageInfo = page.pageInfo;
    }
    return { items, isTruncated: pageInfo.hasNextPage };
  }

  async #readAfter(ctx: RepoContext, id: string, after: string | null): Promise<Page<Node>> {
    const { parent, field, optional } = this.shape;
    const document = `query ($id: ID!, $after: String) {
      node(id: $id) { ... on ${parent} { page: ${this.#select(`first: ${PAGE_SIZE}, after: $after`)} } }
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
