import { setImmediate as tick } from 'node:timers/promises';
import { mapLimited } from '../../src/github/map-limited.js';

const items = Array.from({ length: 50 }, (_, index) => index);

test('it works on ten items at once, and keeps their order', async () => {
  let running = 0;
  let most = 0;
  const results = await mapLimited(items, async (item) => {
    most = Math.max(most, ++running);
    await tick();
    running--;
    return item;
  });
  expect({ results, most }).toEqual({ results: items, most: 10 });
});

test('it drops the items that still wait when one fails', async () => {
  let started = 0;
  const mapping = mapLimited(items, async (item) => {
    started++;
    if (item === 0) throw new Error('502');
    await tick();
  });
  await expect(mapping).rejects.toThrow('502');
  for (let turn = 0; turn < items.length; turn++) await tick();
  expect(started).toBeLessThan(20);
});
