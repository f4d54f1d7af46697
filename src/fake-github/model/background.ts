import { once, setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';

/** Work that goes on between requests, kept in one place so that it can be awaited and ended. */
export class Background {
  private readonly controller = new AbortController();
  private readonly running = new Set<Promise<void>>();
  private readonly failures: unknown[] = [];

  constructor() {
    setMaxListeners(0, this.signal);
  }

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  after(delayMs: number, work: () => unknown): void {
    const task = this.sleep(delayMs)
      .then(async () => {
        await work();
      })
      .catch((error: unknown) => this.report(error))
      .finally(() => this.running.delete(task));
    this.running.add(task);
  }

  async sleep(delayMs: number): Promise<void> {
    await sleep(delayMs, undefined, { signal: this.signal });
  }

  /** Keeps the error of a script or of the stand-in itself, for `idle` or `close` to throw. */
  report(error: unknown): void {
    if (!this.signal.aborted) this.failures.push(error);
  }

  async idle(): Promise<void> {
    while (this.running.size > 0) await Promise.all(this.running);
    this.throwFailure();
  }

  /** Waits for a script's callback, which may never return, only until the stand-in closes. */
  async unlessClosed<T>(result: T | Promise<T>): Promise<T> {
    const settled = new AbortController();
    const closed = once(this.signal, 'abort', { signal: settled.signal }).then(() => {
      throw new Error('The stand-in has closed.');
    });
    try {
      this.signal.throwIfAborted();
      return await Promise.race([result, closed]);
    } finally {
      closed.catch(() => undefined);
      settled.abort();
    }
  }

  async close(): Promise<void> {
    this.controller.abort();
    await Promise.all(this.running);
  }

  throwFailure(): void {
    if (this.failures.length > 0) throw this.failures.splice(0)[0];
  }
}
