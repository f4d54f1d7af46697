export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const START = Date.UTC(2026, 11, 1, 9);

/** Virtual time. Events that are due together happen in the order in which they were planned. */
export class Clock {
  now = START;
  private readonly events: { at: number; happen: () => void }[] = [];

  after(ms: number, happen: () => void): void {
    const at = this.now + ms;
    this.events.splice(this.events.findLastIndex((event) => event.at <= at) + 1, 0, { at, happen });
  }

  /** Lets time pass, but only up to the first event after which `isInterrupted` holds. */
  pass(ms: number, isInterrupted = () => false): void {
    const end = this.now + ms;
    while (this.events.length > 0 && this.events[0].at <= end) {
      const [{ at, happen }] = this.events.splice(0, 1);
      this.now = at;
      happen();
      if (isInterrupted()) return;
    }
    this.now = end;
  }
}
