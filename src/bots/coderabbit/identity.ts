import type { CommitStatus } from '../../core/pull/facts.js';
import { accountOf, runNamed } from '../parsing/account.js';

export const account = accountOf('coderabbitai');

export const ownsRun = runNamed('CodeRabbit', account);

export function ownsStatus({ context, creator }: CommitStatus): boolean {
  return context === 'CodeRabbit' && (creator === null || account.isAuthor(creator));
}
