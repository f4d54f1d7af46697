import { setTimeout as sleep } from 'node:timers/promises';

/** The limit only turns a hang into a message with the last value. */
export async function eventually(read, test = Boolean, limitMs = 150_000) {
  const deadline = Date.now() + limitMs;
  for (;;) {
    const value = await read();
    if (test(value)) return value;
    if (Date.now() > deadline)
      throw new Error(`Gave up waiting. Last seen: ${JSON.stringify(value, null, 2)}`);
    await sleep(250);
  }
}

/** Holds back whoever awaits `passed` until `open` is called. */
export function barrier() {
  let open;
  const passed = new Promise((resolve) => (open = resolve));
  return { passed, open };
}
