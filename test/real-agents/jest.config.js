import base from '../../jest.config.js';

export default {
  ...base,
  rootDir: '../..',
  roots: ['<rootDir>/test/real-agents'],
  testMatch: ['**/*.real.ts'],
  globalSetup: '<rootDir>/test/real-agents/install.js',
  globalTeardown: undefined,
  testTimeout: 180_000,
};
