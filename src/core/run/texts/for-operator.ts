import type { FindingRef } from '../../pull/finding.js';

/** Says why a finding goes to the operator and not to the agent, or returns null if it does not. */
export function whyForOperator({ askPerson, author, threadId, warning }: FindingRef): string | null {
  if (askPerson === 'off_github') return warning ?? "It can be read only on its bot's site.";
  if (askPerson === 'other_bot') return 'Its bot is not one of the reviewers, and otherBots is ask.';
  if (askPerson !== 'hold') return null;
  const end = threadId === null ? 'they approve' : 'the thread is resolved';
  return `${author} asks that this is not merged yet. That holds until ${end}, or \`togreen done\` settles it.`;
}
