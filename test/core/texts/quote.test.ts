import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { commandIn } from '../../../src/core/pull/comment-commands.js';
import { markerIn } from '../../../src/core/pull/record/read-marker.js';
import { summariesIn } from '../../../src/core/pull/record/commit-body.js';
import { trailerIn } from '../../../src/core/pull/record/trailer.js';
import { commitMessage, commitSubject } from '../../../src/core/run/texts/commit.js';
import { quoteBlock, quoteCode, quoteLine, quotePlain } from '../../../src/core/quote.js';
import { hostileText, SEEDED } from '../hostile-text.js';
import { withFinding } from '../pull-request.js';

const MENTION = /(?:@|&commat;|&#64;|&#x40;)\w/;
const CLOSING = /#\d|\bGH-\d|\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+https?:/i;

function always(holds: (text: string) => void): void {
  fc.assert(fc.property(hostileText, holds), SEEDED);
}

describe.each<[string, (text: string) => string]>([
  ['quotePlain', (text) => quotePlain(text, 300)],
  ['quoteLine', (text) => quoteLine(text)],
  ['quoteCode', quoteCode],
  ['quoteBlock', (text) => quoteBlock(text)],
])('%s', (_name, quote) => {
  it('pings nobody', () => always((text) => expect(quote(text)).not.toMatch(MENTION)));
  it('closes no issue', () => always((text) => expect(quote(text)).not.toMatch(CLOSING)));
  it('forges no marker', () => always((text) => expect(markerIn(quote(text))).toBeNull()));
  it('hides nothing after it', () => always((text) => expect(quote(text)).not.toContain('<!--')));
  it('forges no command', () => always((text) => expect(commandIn(`Declined: ${quote(text)}`)).toBeNull()));
});

describe('quoted text', () => {
  it('cannot leave its block', () =>
    always((text) => expect(quoteBlock(text).match(/`{3,}/g)).toHaveLength(2)));

  it.each(['[skip ci]', '[skip\nci]', '[ci  skip]'])('cannot skip CI with %j', (text) => {
    expect(quotePlain(text, 72)).not.toMatch(/\[(?:skip ci|ci skip)\]/);
  });

  it('is never cut inside a character', () => {
    expect(quotePlain('🌱🌱🌱', 4)).toBe('🌱…');
  });

  it('stays as it is when it is harmless', () => {
    expect(quoteLine('Use `a < b` here.')).toBe('Use `a < b` here.');
  });

  it('forges no trailer in a commit, and closes no issue from there', () => {
    const pull = withFinding();
    pull.run('push');
    const { ledger } = pull;
    const [slice] = ledger.slices;
    const [id] = pull.ids();
    always((text) => {
      Object.assign(ledger.entries[id].finding, { title: text, path: text });
      const changes = [{ id, outcome: 'fixed', summary: text }];
      const message = commitMessage(
        ledger,
        { ...slice, changes, subject: commitSubject('fix', [text], text) },
        1,
        7,
      );
      expect(trailerIn(message)).toEqual({ key: slice.key, round: 1, fixed: [id], partial: [], pull: 7 });
      const visible = (summary = '') => summary.replaceAll('\u200b', '');
      const quoted = quotePlain(text, 300);
      // A word that is longer than a line is cut.
      if (!/\S{90}/.test(quoted))
        expect(visible(summariesIn(message, trailerIn(message))[id])).toBe(visible(quoted));
      expect(message).not.toMatch(CLOSING);
    });
  });
});
