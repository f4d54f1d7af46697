import type { Facts } from '../facts.js';
import type { Finding } from '../finding.js';
import { GATE_AUTHOR } from '../gate/verdict.js';
import { verdictIn } from '../record/read-marker.js';
import type { ChosenBots } from '../reviewers/reviewer.js';
import { EMPTY_REMARK, hiddenFinding } from './build.js';
import { type BotSettings, sortBotPosts } from './from-bots.js';
import { sortPeoplesPosts } from './from-people.js';
import { byAuthor, type SetAside } from './set-aside.js';

/** Collects the findings of bots, of people with write access and of the review gate, and names what it leaves out. */
export function collectFindings(
  facts: Facts,
  bots: ChosenBots,
  settings: BotSettings,
): { findings: Finding[]; setAside: SetAside[] } {
  const fromBots = sortBotPosts(facts, bots, settings);
  const sorted = [fromBots, sortPeoplesPosts(facts, fromBots.findings)];
  const position = new Map<string | null, number>(facts.threads.map(({ id }, index) => [id, index]));
  const positionOf = ({ threadId }: Finding): number => position.get(threadId) ?? facts.threads.length;
  const all = [...sorted.flatMap(({ findings }) => findings), ...gateFindings(facts)];
  // Two reviews of one commit can hold the same hidden finding. The open copy is the one to keep.
  const byId = new Map<string, Finding>();
  for (const finding of all.sort((one, other) => positionOf(one) - positionOf(other)))
    if (!byId.get(finding.id)?.isOpen) byId.set(finding.id, finding);
  return { findings: [...byId.values()], setAside: byAuthor(sorted.flatMap(({ setAside }) => setAside)) };
}

/**
 * Turns the issues in the review gate's `rework` verdicts into findings. They are open only while their verdict is
 * the newest on the head.
 */
function gateFindings(facts: Facts): Finding[] {
  const verdicts = facts.reviews.flatMap((review) => {
    const verdict = verdictIn(review, facts);
    return verdict ? [{ ...verdict, url: review.url }] : [];
  });
  const newest = verdicts.findLast(({ sha }) => sha === facts.pull.head);
  return verdicts
    .filter(({ verdict }) => verdict === 'rework')
    .flatMap((verdict) =>
      verdict.issues.map((issue) => {
        const remark = {
          ...EMPTY_REMARK,
          path: issue.path,
          line: issue.line,
          body: `${issue.problem}\n\n${issue.fix}`,
        };
        return hiddenFinding(
          { ...remark, commit: verdict.sha, url: verdict.url, standing: verdict === newest },
          GATE_AUTHOR,
          null,
        );
      }),
    );
}
