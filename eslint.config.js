import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

/** Imports point inward: each folder of `src` may import only the folders listed for it. */
const layers = {
  core: [],
  bots: ['core'],
  config: ['core'],
  containment: ['core'],
  workflows: ['core'],
  github: ['core', 'config'],
  workspace: ['core', 'containment'],
  agents: ['core', 'containment'],
  inspect: ['core', 'bots', 'config', 'github', 'workspace'],
  activities: [
    'core',
    'bots',
    'config',
    'containment',
    'github',
    'workspace',
    'agents',
    'inspect',
    'workflows',
  ],
  worker: ['core', 'config', 'activities'],
  service: ['core', 'config', 'containment'],
  client: [
    'core',
    'activities',
    'agents',
    'config',
    'containment',
    'github',
    'inspect',
    'service',
    'workflows',
    'workspace',
  ],
  server: ['core', 'config', 'github', 'inspect', 'client', 'service', 'workflows'],
  sandbox: [],
};
const folders = [...Object.keys(layers), 'cli', 'demo'];

const impure = {
  core: ['node:*', '@temporalio/*', '@octokit/*', 'execa'],
  bots: ['node:*', '@temporalio/*', '@octokit/*', 'execa'],
  workflows: ['node:*', '@octokit/*', 'execa'],
};

const layerRules = Object.entries(layers).map(([layer, allowed]) => {
  const forbidden = folders.filter((folder) => folder !== layer && !allowed.includes(folder));
  const patterns = [
    {
      regex: `^(\\.\\./)+(${forbidden.join('|')})/`,
      message: `Imports point inward: ${layer} may use ${allowed.join(', ') || 'no other folder'}.`,
      // Workflows name their activities by type only.
      allowTypeImports: layer === 'workflows',
    },
    ...(impure[layer] ? [{ group: impure[layer], message: `${layer} does no I/O.` }] : []),
  ];
  return {
    files: [`src/${layer}/**`],
    rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] },
  };
});

export default defineConfig(
  { ignores: ['dist', 'coverage', '.cache'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { files: ['**/*.{js,mjs}'], rules: { 'no-undef': 'off' } },
  {
    files: ['src/**/*.ts'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': [
        'error',
        { ignoreArrowShorthand: true, ignoreVoidReturningFunctions: true },
      ],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  layerRules,
);
