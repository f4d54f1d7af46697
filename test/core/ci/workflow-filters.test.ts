import { expect, test } from '@jest/globals';
import { filterMatcher } from '../../../src/core/pull/ci/filter-pattern.js';
import { parseWorkflow } from '../../../src/core/pull/ci/workflow-file.js';
import { mayRun, mustRun } from '../../../src/core/pull/ci/workflow-filters.js';

const pull = { base: '1.10', branch: 'fix/stock', isFork: false, changedFiles: ['docs/a.md', 'README.md'] };

test.each([
  ['on: pull_request', true],
  ['\uFEFF"on": [schedule, push]\r\n', true],
  ['on:\n  pull_request_target:\n', true],
  ['on: workflow_dispatch', false],
  ['on: { schedule: [{ cron: "0 0 * * *" }] }', false],
  ['on: { pull_request: { branches: [1.10] } }', true],
  ['on: { pull_request: { branches: main } }', false],
  ['on: { pull_request: { branches-ignore: ["1.*"] } }', false],
  ['on: { pull_request: { types: [closed] } }', false],
  ['on: { pull_request: { types: [labeled, synchronize] } }', true],
  ['on: { pull_request: { paths: ["src/**"] } }', false],
  ['on: { pull_request: { paths: ["**", "!**.md"] } }', false],
  ['on: { pull_request: { paths: ["**", "!**.md", "README.md"] } }', true],
  ['on: { pull_request: { paths-ignore: ["docs/**"] } }', true],
  ['on: { pull_request: { paths-ignore: ["**/*.md"] } }', false],
  ['on: { push: { branches: ["fix/*"] } }', true],
  ['on: { push: { branches: [1.10] } }', false],
  ['on: { push: { tags: ["v*"] } }', false],
  ['on: [', true],
  ['name: no triggers', true],
  ['on: { push: { paths: { a: b } } }', true],
])('%s', (yaml, applies) => {
  expect(mayRun(parseWorkflow('ci.yml', yaml), pull)).toBe(applies);
});

test.each([
  ['on: pull_request', {}, true],
  ['on: push', {}, true],
  ['on: push', { isFork: true }, false],
  ['on: { push: { paths: ["docs/**"] } }', {}, false],
  ['on: { pull_request: { paths: ["docs/**"] } }', {}, true],
  ['on: { pull_request: { paths: ["docs/**"] } }', { changedFiles: Array(301).fill('docs/a.md') }, false],
  ['on: { pull_request: { types: [opened] } }', {}, false],
  ['on: pull_request_target', {}, false],
  ['on: [', {}, false],
])('whether a run is certain: %s %#', (yaml, changes, isCertain) => {
  expect(mustRun(parseWorkflow('ci.yml', yaml), { ...pull, ...changes })).toBe(isCertain);
});

test('jobs that need each other in a circle are read all the same', () => {
  const { jobs } = parseWorkflow('ci.yml', 'on: push\njobs: { a: { needs: b }, b: { needs: a } }');
  expect(jobs[0].needs).toEqual(['b', 'a']);
});

test.each([
  ['*.js', ['a.js', '.js'], ['a/b.js', 'ajs']],
  ['**.js', ['a.js', 'a/b.js'], ['a.jsx']],
  ['*.jsx?', ['a.js', 'a.jsx'], ['a.jsxx']],
  ['docs/**/*.md', ['docs/a.md', 'docs/a/b/c.md'], ['a/docs/b.md']],
  ['**/docs/**', ['docs/a', 'a/b/docs/c/d'], ['mydocs/a']],
  ['v[12].[0-9]+', ['v1.0', 'v2.345'], ['v3.0', 'v1.']],
  ['a\\*(b)', ['a*(b)'], ['ax(b)']],
  [`${'*a'.repeat(30)}b`, [`${'a'.repeat(60)}b`], ['a'.repeat(60)]],
])('the pattern %s', (pattern, matching, others) => {
  expect([...matching, ...others].filter(filterMatcher([pattern]))).toEqual(matching);
});
