import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { Tail } from '../../src/isolation/output.js';

test('no part of a secret survives, wherever the stream is split or cut', () => {
  const secret = 'SECRETVALUE';
  const parts = fc.array(fc.constantFrom(secret, 'a', 'line\n'), { maxLength: 40 });
  const size = fc.integer({ min: 1, max: 60 });
  fc.assert(
    fc.property(parts, size, size, (pieces, limit, chunkSize) => {
      const [tail, stream] = [new Tail(limit), Buffer.from(pieces.join(''))];
      for (let at = 0; at < stream.length; at += chunkSize) tail.add(stream.subarray(at, at + chunkSize));
      expect(tail.text([secret])).not.toMatch(/[A-Z]/);
    }),
    { seed: 1 },
  );
});
