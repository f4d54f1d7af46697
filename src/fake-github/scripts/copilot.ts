import { COPILOT } from '../model/accounts.js';
import { COPILOT_CHECK, COPILOT_WORKFLOW } from '../model/fixture.js';
import type { Pull } from '../model/pull.js';
import type { Repo } from '../model/repo.js';
import { inlineBody, REFUSALS, reviewBody, type CopilotFinding, type Layout } from './copilot-markup.js';
import { callCounter, type ScriptCall } from './script-call.js';

/** With `silence` the request is accepted and dropped: no run and no review. */
export type CopilotAnswer = CopilotFinding[] | keyof typeof REFUSALS | 'silence';

export interface CopilotOptions {
  /**
   * Gives the review's findings, which are none by default. If it returns a promise, the run stays in progress until
   * then.
   */
  review?: (call: ScriptCall) => CopilotAnswer | Promise<CopilotAnswer>;
  layout?: Layout;
  /** How long the run takes from its start to its end. */
  delayMs?: number;
}

/** Reviews when asked, and unasked where a ruleset has `copilotReviews`. */
export function scriptCopilot(repo: Repo, options: CopilotOptions = {}): void {
  const { review = () => [], layout = 'E', delayMs = 50 } = options;
  const { background, events } = repo.world;
  const copilot = repo.world.account(COPILOT);
  const nextCall = callCounter();

  async function work(call: ScriptCall): Promise<void> {
    const { pull, head } = call;
    const pending = review(call);
    const job =
      pending !== 'silence'
        ? repo.workflowRun(head, COPILOT_WORKFLOW).add({ name: COPILOT_CHECK })
        : undefined;
    const answer = await background.unlessClosed(pending);
    await background.sleep(delayMs);
    job?.update({ conclusion: typeof answer === 'string' ? 'failure' : 'success' });
    if (answer === 'silence') pull.reviewRequests.delete(copilot);
    else if (typeof answer === 'string')
      pull.review({ login: COPILOT, commit: head, body: REFUSALS[answer] });
    else post(call, answer, layout);
  }

  function volunteer(pull: Pull, isPush: boolean): void {
    const wanted = pull.rules.some(
      ({ copilotReviews: rule }) => rule && (rule.onPush || !isPush) && (rule.drafts || !pull.isDraft),
    );
    if (pull.repo === repo && wanted) pull.requestReview(COPILOT);
  }

  events.on('head', ({ pull, opened }) => volunteer(pull, !opened));
  events.on('ready', ({ pull }) => volunteer(pull, false));
  events.on('reviewRequested', ({ pull, reviewer }) => {
    if (pull.repo !== repo || reviewer !== copilot) return;
    const call = nextCall(pull);
    background.after(0, () => work(call));
  });
}

function post({ pull, head, read }: ScriptCall, findings: CopilotFinding[], layout: Layout): void {
  const shown = findings.filter(({ hidden }) => !hidden);
  const comments = shown.map((finding) => ({ ...finding, body: inlineBody(finding) }));
  // The body links to the comments, so they have to exist first.
  const review = pull.review({ login: COPILOT, commit: head, state: 'PENDING', comments });
  const urls = review.comments.map(({ url }) => url);
  review.body = reviewBody(layout, {
    title: pull.title,
    fileCount: pull.files(head).length,
    inline: shown.map((finding, index) => ({ ...finding, url: urls[index] ?? pull.url })),
    hidden: findings
      .filter(({ hidden }) => hidden)
      .map((finding) => ({ ...finding, excerpt: read(finding.path)?.split('\n')[finding.line - 1] })),
  });
  review.submit();
}
