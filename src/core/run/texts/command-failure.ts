import type { CommandFailure } from '../actions.js';

/** For a person: the command and how its output ends. */
export function failureSentence({ command, output }: CommandFailure): string {
  return `\`${command}\` failed: ${output.length > 300 ? '…' : ''}${output.slice(-300).replace(/\s+/g, ' ').trim()}`;
}
