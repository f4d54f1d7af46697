import { expect, test } from '@jest/globals';
import { BOTS } from '../../src/bots/index.js';
import { findBlockers } from '../../src/core/pull/blockers.js';
import { findingsIn } from '../support/findings.js';
import { NOTHING_EXPECTED } from '../../src/core/pull/ci/expected.js';
import { checkTable } from '../../src/core/pull/ci/table.js';
import { DEFAULT_SETTINGS } from '../../src/core/settings.js';
import { bot, checkRun, facts, review, thread, workflowRun } from '../support/facts.js';

const SPEAKERS = [
  ['copilot-pull-request-reviewer', '## Pull request overview'],
  ['coderabbitai', '**Actionable comments posted: 1**'],
  ['chatgpt-codex-connector', '### 💡 Codex Review'],
  ['greptile-apps', ''],
  ['gemini-code-assist', '## Code Review'],
  ['cursor', '<!-- BUGBOT_REVIEW -->\nBugbot found 1 potential issue.'],
  ['sourcery-ai', "Hey - I've found 1 issue"],
  ['claude', ''],
];

/** Counts how often a review, thread, annotation or run is looked at, which unlike time is the same on every machine. */
function looksAt(size: number) {
  let looks = 0;
  const many = <Item extends object>(build: (id: number) => Item) =>
    Array.from(
      { length: size },
      (_, id) => new Proxy(build(id), { get: (item, name) => (looks++, Reflect.get(item, name)) }),
    );
  const speaker = (id: number) => SPEAKERS[id % SPEAKERS.length];
  const annotations = many((line) => ({ path: 'a.ts', line, level: '', title: 'Wrong', message: '' }));
  const scene = facts({
    reviews: many((id) => review({ id: `${id}`, author: bot(speaker(id)[0]), body: speaker(id)[1] })),
    threads: many((id) => thread({}, { id: `${id}`, reviewId: `${id}`, author: bot(speaker(id)[0]) })),
    workflowRuns: many((id) => workflowRun({ id, workflowId: id, suiteId: id, status: 'queued' })),
    checkRuns: [
      ...many((id) => checkRun({ id, name: `job ${id}`, suiteId: id })),
      checkRun({ id: size, name: 'Claude Code Review', app: 'claude', suiteId: null, annotations }),
    ],
  });

  for (const adapter of BOTS) adapter.progress(scene, { settle: 0 });
  expect(findingsIn(scene)).toHaveLength(2 * size);
  findBlockers(scene, checkTable({ facts: scene, bots: BOTS }, DEFAULT_SETTINGS, NOTHING_EXPECTED));
  return looks;
}

test('ten times the reviews, threads and checks take ten times the work', () => {
  expect(looksAt(800) / looksAt(80)).toBeLessThan(10.5);
});
