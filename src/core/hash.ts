const LANES = [
  { seed: 0x811c9dc5, factor: 0x01000193 },
  { seed: 0x9e3779b9, factor: 0x5bd1e995 },
];

/**
 * Hashes its arguments into a key of eight characters. The hash is hand-written because workflow code has no
 * `node:crypto`, and it need not be secure. Keys are stored on pull requests, so it must never change.
 */
export function keyOf(...parts: (string | number | null | undefined)[]): string {
  const text = JSON.stringify(parts);
  return LANES.map(({ seed, factor }) => {
    let state = seed;
    for (let index = 0; index < text.length; index++) {
      state = Math.imul(state ^ text.charCodeAt(index), factor);
      state ^= state >>> 15;
    }
    return ((state >>> 0) % 36 ** 4).toString(36).padStart(4, '0');
  }).join('');
}
