import { LRUCache } from 'lru-cache';

/** Keeps what was read from GitHub or git for a while. A read that fails is not kept. */
export class ExpiringCache<Value> {
  // Each value is wrapped in an object, because the library does not take null.
  readonly #entries: LRUCache<string, { value: Value }, () => Promise<Value>>;

  /** Without `ttl`, in milliseconds, a value stays until `max` others have been used after it. */
  constructor(limits: { max: number; ttl?: number }) {
    this.#entries = new LRUCache({
      ...limits,
      // The default clock stops while a laptop sleeps, and would hand out an expired token after it wakes.
      perf: Date,
      ttlResolution: 0,
      fetchMethod: async (_key, _stale, { context: read }) => ({ value: await read() }),
      // Callers that wait for a read still get its result when its key is deleted meanwhile.
      ignoreFetchAbort: true,
    });
  }

  get(key: string): Value | undefined {
    return this.#entries.get(key)?.value;
  }

  set(key: string, value: Value): void {
    this.#entries.set(key, { value });
  }

  delete(key: string): void {
    this.#entries.delete(key);
  }

  /** Returns the kept value, or reads it. Each caller reads for itself, so cancelling one does not fail another. */
  async obtain(key: string, read: () => Promise<Value>): Promise<Value> {
    const known = this.get(key);
    if (known !== undefined) return known;
    const value = await read();
    this.set(key, value);
    return value;
  }

  /** Returns the kept value, or reads it once for all callers that ask at the same time. */
  async obtainShared(key: string, read: () => Promise<Value>): Promise<Value> {
    return (await this.#entries.forceFetch(key, { context: read })).value;
  }
}
