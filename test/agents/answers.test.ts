import { expect, test } from '@jest/globals';
import type { AgentContext } from '../../src/agents/agent.js';
import { checkedAgent } from '../../src/agents/answers.js';
import { DESCRIBE, REVIEW } from './fixtures.js';

const answering = (reply: object) =>
  checkedAgent('scripted', async () => ({ kind: 'replied', reply, costUsd: 0 }));
const many = (item: object) => Array.from({ length: 250 }, () => item);

test('a review keeps all its issues', async () => {
  const issues = many({ problem: 'It subtracts.', fix: 'Add.' });
  expect(await answering({ issues }).run(REVIEW, {} as AgentContext)).toMatchObject({ answer: { issues } });
});

test('an account keeps all its criteria and risks', async () => {
  const answer = {
    summary: 'Adds a sum.',
    criteria: many({ criterion: 'It adds.' }),
    risks: many({ path: 'sum.js', level: 'low', reason: 'It is new.' }),
  };
  expect(await answering(answer).run(DESCRIBE, {} as AgentContext)).toMatchObject({ answer });
});
