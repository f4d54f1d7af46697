import type { RuleTopic } from '../../pull/ci/failure-signs.js';
import { shortSha } from '../../words.js';
import type { CiProblem } from '../reasons.js';

const OPTIONAL = ' The setting `ignoreChecks` leaves out a check that is not required.';

const RULE_REMEDIES: Record<RuleTopic, string> = {
  threads: 'Resolve the open threads, and rerun it if it stays red.',
  labels: "Change the pull request's labels.",
  description: "Change the pull request's title or description.",
  commits: 'It is about the commits or their authors, and togreen never rewrites history.',
};

export function ciProblemText(problem: CiProblem, head: string): string {
  switch (problem.kind) {
    case 'stalled':
      return `CI has no verdict on ${shortSha(head)}: ${problem.detail}.${problem.isOptional ? OPTIONAL : ''}`;
    case 'fails_on_base':
      return `${problem.check} fails on ${problem.base} too, so it is not fixed here.${problem.isOptional ? OPTIONAL : ''}`;
    case 'log_unreadable':
      return `${problem.check} failed, and its log cannot be read: ${problem.cause}`;
    case 'rerun_refused':
      return `${problem.check} could not be rerun: ${problem.cause}`;
    case 'needs_rerun':
      return `${problem.check} was cancelled or failed outside the code. Rerun it.`;
    case 'time_limit':
      return `${problem.check} ran into its time limit. Rerun it, raise the limit, or see what hangs at ${problem.url ?? 'its page'}.`;
    case 'account':
      return `${problem.check} could not do its work: "${problem.cause}" No code can mend that. See to the account or its secrets, and rerun it.`;
    case 'rule':
      return `${problem.check} checks the pull request and not its code: "${problem.cause}" ${RULE_REMEDIES[problem.topic]}`;
    case 'sibling_failed':
      return `${problem.check} has no result, since ${problem.sibling} failed, which does not count. Mend that job, or have ${problem.check} run without it.`;
    case 'fix_declined':
      return `${problem.check} still fails.`;
  }
}
