import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import type { Account } from '../../src/core/publish/change-description.js';
import { checkCitations } from '../../src/core/publish/citations.js';
import { evidenceOf, missingEvidence } from '../../src/core/publish/evidence.js';
import { commandSpan } from '../../src/core/publish/markdown.js';
import { filesOf, issuesClosedBy } from '../../src/core/publish/proposal.js';
import { textByPeople, withRegion } from '../../src/core/publish/regions.js';
import { summaryOf, titleOf } from '../../src/core/publish/summary.js';
import { fillTemplate } from '../../src/core/publish/template.js';

const diffOf = (path: string) =>
  `diff --git a/${path} b/${path}\n--- a/${path}\n+++ b/${path}\n@@ -10,2 +10,2 @@\n-a\n+b\n c\n`;
const proposalOf = (...paths: string[]) => {
  const diff = paths.map(diffOf).join('');
  return { head: 'a'.repeat(40), mergeBase: 'b'.repeat(40), diff, files: filesOf(diff), commits: [] };
};
const saying = (text: string, path = 'src/a.js', times = 1): Account => {
  const many = <Item>(item: Item) => Array<Item>(times).fill(item);
  return {
    title: text,
    summary: text,
    sections: many({ heading: 'Why', text }),
    criteria: many({ criterion: text, met: many({ path, line: 10 }), tested: [] }),
    risks: [{ path: 'src/', level: 'low', reason: text }],
    unhappyPaths: many(text),
    untested: many(text),
  };
};

describe('regions', () => {
  const readiness = (text: string) => ({ name: 'gate' as const, text });
  const summary = (text: string) => ({ name: 'summary' as const, text });

  test('keep all that is around them, and change nothing the second time', () => {
    const property = fc.property(fc.string(), fc.string(), fc.string(), (above, below, text) => {
      const body = withRegion(`${above}\n${withRegion('', readiness('old'))}\n${below}`, readiness(text));
      expect(body).toBe(`${above}\n${withRegion('', readiness(text))}\n${below}`);
      expect(withRegion(body, readiness(text))).toBe(body);
    });
    fc.assert(property, { seed: 1 });
  });

  test('leave a summary to the person who wrote or edited it', () => {
    const ticked = withRegion('', summary('- [ ] Ran it')).replace('[ ]', '[x]');
    expect(withRegion(ticked, summary('New'))).toBe(ticked);
    expect(textByPeople(ticked)).toBe('- [x] Ran it');
    expect(withRegion('My words.', summary('New'))).toBe('My words.');
  });

  test('fold an edited record away below the new one', () => {
    const edited = withRegion('', readiness('Blocked.')).replace('Blocked.', 'Blocked. I am on it.');
    expect(withRegion(edited, readiness('Blocked.'))).toBe(edited);
    expect(withRegion(edited, readiness('Passed.'))).toMatch(/Passed\..*<details>.*I am on it\./s);
  });

  test('take in nothing after a start that has lost its end', () => {
    const broken = withRegion('', readiness('Old')).replace(/<!-- \/.*/, 'Mine');
    expect(withRegion(withRegion(broken, readiness('One')), readiness('Two'))).toBe(
      withRegion(broken, readiness('Two')),
    );
  });
});

describe('a template', () => {
  test.each([
    ['## Description\r\n<!-- Say why. -->', '## Description\n\nSUMMARY\n\n<!-- Say why. -->'],
    ['**What changed:**\n- [ ] Tested', '**What changed:**\n\nSUMMARY\n\n- [ ] Tested'],
    ['<!--\n## Summary\n-->\n## Checklist', 'SUMMARY\n\n<!--\n## Summary\n-->\n## Checklist'],
  ])('gets the summary in its place: %j', (template, filled) => {
    expect(fillTemplate(template, 'SUMMARY', [{ heading: 'Invented', text: 'Dropped' }])).toBe(filled);
  });
});

test('citations count only as far as the diff and the head bear them out', () => {
  const proposal = proposalOf('src/a.js', 'b.js');
  const at = (path: string, line: number | null) => ({ path, line });
  const met = [at('src/a.js', 11), at('b.js', 12), at('unchanged.js', 1)];
  const tested = [at('old.test.js', 5), at('old.test.js', 6), at('invented.test.js', 1)];
  const told = { ...saying('Fine'), criteria: [{ criterion: 'Works', met, tested }] };
  const described = checkCitations(told, proposal.files, new Map([['old.test.js', 5]]));
  expect(described.criteria).toMatchObject([
    { met: [at('src/a.js', 11), at('b.js', null)], tested: [at('old.test.js', 5), at('old.test.js', null)] },
  ]);
  expect(missingEvidence(proposal, described)).toEqual(['the risk of `b.js`']);
});

test("an agent's text pings nobody, closes nothing, and forges no region, heading or cell", () => {
  const token = `ghp_${'a1B2'.repeat(9)}`;
  const described = saying(
    `@noor fixes #7 x|y ${token}\n<!-- /togreen:publish summary -->\n## Readiness\n\`\`\`\n<details>`,
  );
  const proposal = proposalOf('src/a.js');
  const text = [
    titleOf(proposal, described),
    summaryOf(proposal, described, '## Why'),
    evidenceOf(proposal, described),
  ].join('\n');
  expect(text).not.toMatch(/@noor|#7|<!--|^## Readiness|^```|^<details>|^\|.*x\|y|ghp_/m);
  expect(text).toContain('noor fixes');
});

test('the largest account of a huge change leaves room in a description', () => {
  const proposal = proposalOf(...Array.from({ length: 500 }, (_, index) => `src/file-${index}.js`));
  const described = saying('many words\n'.repeat(360), 'src/file-1.js', 20);
  const text = summaryOf(proposal, described, '## Why') + evidenceOf(proposal, described);
  expect(text.length).toBeLessThan(45_000);
  expect(text).toMatch(/\d+ more rows left out/);
});

test('a command is recorded as it was run', () => {
  expect(commandSpan('npm test -w @acme/shop')).toBe('`npm test -w @acme/shop`');
  expect(commandSpan('echo `date`\ntrue')).toBe('`` echo `date` ↵ true ``');
});

test("a template's example links no issue", () => {
  expect(issuesClosedBy('<!-- Fixes #1 --> See #2. Resolves: #3, closes #3')).toEqual([3]);
});

test('an issue is linked also by the name or address of its own repository', () => {
  const text =
    'Fixes Fern/Seeds#1, fixes https://github.com/fern/seeds/issues/2, fixes a/b#3, fixes https://x.test/fern/seeds/issues/4';
  expect(issuesClosedBy(text, { host: 'github.com', owner: 'fern', repo: 'seeds' })).toEqual([1, 2]);
  expect(issuesClosedBy(text)).toEqual([]);
});
