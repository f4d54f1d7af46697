import { Overload } from './failures.js';
import { PAGE_SIZE } from './rest.js';

const SMALL_PAGE = 20;

/** Retries a query with smaller pages after GitHub has timed it out, and keeps them small for the rest of the list. */
export class PageSize {
  current = PAGE_SIZE;

  async read<T>(readPage: (size: number) => Promise<T>): Promise<T> {
    try {
      return await readPage(this.current);
    } catch (error) {
      if (!(error instanceof Overload) || this.current === SMALL_PAGE) throw error;
      this.current = SMALL_PAGE;
      return readPage(this.current);
    }
  }
}
