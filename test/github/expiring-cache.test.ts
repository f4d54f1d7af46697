import { jest } from '@jest/globals';
import { ExpiringCache } from '../../src/github/expiring-cache.js';

afterEach(() => jest.restoreAllMocks());

describe.each(['obtain', 'obtainShared'])('%s', (method) => {
  test('keeps a value, even null, until the wall clock says that it is old', async () => {
    const clock = jest.spyOn(Date, 'now').mockReturnValue(1000);
    const cache = new ExpiringCache({ max: 1, ttl: 60_000 });
    await cache[method]('key', async () => null);
    clock.mockReturnValue(60_000);
    expect(await cache[method]('key', async () => 'new')).toBeNull();
    clock.mockReturnValue(62_000);
    expect(await cache[method]('key', async () => 'new')).toBe('new');
  });

  test('does not keep a failure', async () => {
    const cache = new ExpiringCache({ max: 1 });
    await expect(cache[method]('key', () => Promise.reject(new Error('502')))).rejects.toThrow('502');
    expect(await cache[method]('key', async () => 'value')).toBe('value');
  });
});

test('a caller of `obtain` does not fail with another that was cancelled', async () => {
  const cache = new ExpiringCache({ max: 1 });
  const cancelled = cache.obtain('key', () => Promise.reject(new Error('cancelled')));
  const other = cache.obtain('key', async () => 'value');
  await expect(cancelled).rejects.toThrow('cancelled');
  expect(await other).toBe('value');
});

test('callers of `obtainShared` get the result of one read, even if its key is deleted meanwhile', async () => {
  const cache = new ExpiringCache({ max: 1 });
  const results = ['first', 'second'].map((value) => cache.obtainShared('key', async () => value));
  cache.delete('key');
  expect(await Promise.all(results)).toEqual(['first', 'first']);
});
