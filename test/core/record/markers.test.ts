import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { DISPOSITIONS } from '../../../src/core/pull/finding.js';
import { type Marker, withMarker } from '../../../src/core/pull/record/marker.js';
import { markerIn, markerOf } from '../../../src/core/pull/record/read-marker.js';
import { trailerIn, trailerLines } from '../../../src/core/pull/record/trailer.js';
import { bot, comment, person } from '../../support/facts.js';
import { hostileText, SEEDED } from '../hostile-text.js';

const id = fc.stringMatching(/^(?:f|ci-|base-)[a-z0-9]{8}$/);
const key = fc.stringMatching(/^[a-z0-9]{8}$/);
const count = fc.nat(1000);
const kind = <Kind extends string>(name: Kind) => ({ kind: fc.constant(name), key });
const place = { path: fc.option(hostileText), line: fc.option(count) };
const recorded = { id, key, disposition: fc.constantFrom(...DISPOSITIONS), round: count, heard: hostileText };
const reported = fc.record({ ...recorded, ...place, bot: fc.constant(null), fingerprint: key });
const issue = fc.record({ ...place, problem: hostileText, fix: hostileText });
const marker: fc.Arbitrary<Marker> = fc.oneof(
  fc.record({ ...kind('reply'), ...recorded }),
  fc.record({
    ...kind('report'),
    rounds: count,
    trivialRounds: count,
    costUsd: count,
    commits: fc.array(fc.stringMatching(/^[0-9a-f]{40}$/)),
    findings: fc.array(reported, { maxLength: 3 }),
  }),
  fc.record({ ...kind('cap'), from: count, to: count, round: count }),
  fc.record({
    ...kind('verdict'),
    sha: key,
    verdict: fc.constant('rework'),
    issues: fc.array(issue, { maxLength: 3 }),
  }),
  fc.record({ ...kind('diff'), id, digest: key }),
  fc.record({ ...kind('note'), by: hostileText }),
);
const { body: NOTE } = withMarker('Hello.', { kind: 'note', key: 'k' });

describe('a marker', () => {
  it('is read back as it was written, whatever it holds and follows', () => {
    fc.assert(
      fc.property(hostileText, marker, (text, written) => {
        expect(markerIn(withMarker(text, written).body)).toEqual(written);
      }),
      SEEDED,
    );
  });

  it('stays one hidden line that mentions nobody', () => {
    fc.assert(
      fc.property(marker, (written) => {
        expect(withMarker('', written).body).toMatch(/^\n\n<!-- (?:(?!--)[^<>@#\n\r])* -->$/);
      }),
      SEEDED,
    );
  });

  it('survives the line ends that an edit on GitHub gives it', () => {
    expect(markerIn(`${NOTE}\n`.replaceAll('\n', '\r\n'))).toEqual({ kind: 'note', key: 'k' });
  });

  it.each([
    ['quoted', NOTE.replaceAll('\n', '\n> ')],
    ['not last', `${NOTE}\nI agree.`],
    ['cut short', NOTE.replace('"k"}', '')],
    ['of an unknown kind', NOTE.replace('note', 'other')],
    ['of another version', NOTE.replace('v1', 'v2')],
  ])('means nothing when it is %s', (_how, body) => expect(markerIn(body)).toBeNull());

  it("is believed only from togreen's own account", () => {
    const from = (author = person()) => markerOf(comment({ body: NOTE, author }), person());
    expect(from(person('Marta-Fern'))).not.toBeNull();
    expect(from(person('marta-fern2'))).toBeNull();
    expect(from(bot('marta-fern'))).toBeNull();
  });
});

it('reads a trailer back as it was written, also above a later one', () => {
  fc.assert(
    fc.property(
      fc.record({ key, round: count, fixed: fc.array(id), partial: fc.array(id), pull: count }),
      (trailer) => {
        expect(trailerIn(`fix: count\n\n${trailerLines(trailer)}\nSigned-off-by: Marta\n`)).toEqual(trailer);
      },
    ),
    SEEDED,
  );
});
