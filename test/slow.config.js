import base from '../jest.config.js';

// `.ci/run` has 20 minutes on two cores, so the longest scenarios run apart from it.
export default { ...base, rootDir: '..', testMatch: ['**/*.slow.ts'] };
