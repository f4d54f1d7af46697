/** Values that are fetched once for all who ask at the same time, and again when old. A failure is not kept. */
export class Perishables<Value> {
  readonly #entries = new Map<string, { value: Promise<Value>; at: number }>();

  constructor(private readonly lifeMs: number) {}

  obtain(key: string, fetch: () => Promise<Value>): Promise<Value> {
    const known = this.#entries.get(key);
    if (known && Date.now() - known.at < this.lifeMs) return known.value;
    const value = fetch();
    this.#entries.set(key, { value, at: Date.now() });
    value.catch(() => this.forget(key));
    return value;
  }

  forget(key: string): void {
    this.#entries.delete(key);
  }
}
