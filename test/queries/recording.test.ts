import { expect, test } from '@jest/globals';
import { BOTS } from '../../src/bots/index.js';
import { recordingOf } from '../../src/queries/recording.js';
import { facts, reaction, review } from '../support/facts.js';

test('a recording names no person, wherever they appear, and keeps the bots', () => {
  const scene = facts({
    pull: { autoMergeBy: 'tom-ash' },
    reactions: [reaction({ login: 'lea-elm' }), reaction({ login: 'chatgpt-codex-connector' })],
    reviews: [review({ body: 'Thanks, @Marta-Fern.' })],
  });
  const reading = { facts: scene, bots: BOTS, chosenBots: { required: [], optional: [] }, findings: [] };
  const ref = { host: 'github.com', owner: 'fernworks', repo: 'seedbank', number: 7 };

  const saved = recordingOf(reading, ref, 'token', { reviewers: 'auto' }).facts;

  expect(JSON.stringify(saved)).not.toMatch(/tom-ash|lea-elm|marta|fernworks/i);
  expect(saved.writers).toEqual([saved.viewer.login]);
  expect(saved.reactions[1]?.login).toBe('chatgpt-codex-connector');
});
