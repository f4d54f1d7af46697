import base from '../../jest.config.js';

// Installing needs the registry, so `npm test` leaves these out.
export default { ...base, rootDir: '../..', testMatch: ['**/*.installed.ts'], testTimeout: 900_000 };
