import { TogreenError } from '../core/errors.js';
import {
  blockersOf,
  type CommandOutcome,
  type GateBlocker,
  type GateFacts,
  gateRecordOf,
  unfinishedGateRecord,
} from '../core/publish/gate.js';
import { withRegion } from '../core/publish/regions.js';
import { nameOf } from '../core/pull-ref.js';
import { shortSha } from '../core/words.js';
import { type BranchPull, editPull, markReady, openDraft, rereadPull } from '../github/drafts.js';
import type { WithSettings } from './options.js';
import { describe, type Description } from './publish/describe.js';
import { type Plan, planPublishing } from './publish/plan.js';
import { Scratch } from './publish/scratch.js';
import { verify } from './publish/verify.js';
import type { Session } from './session.js';

export interface PublishOptions extends WithSettings {
  /** By default the open pull request's base, or else the default branch. */
  base?: string;
  title?: string;
  /** Leave it a draft even if the gate passes. */
  draft?: boolean;
  /** Stops the work and removes the scratch checkout. What is pushed or opened by then stays. */
  signal?: AbortSignal;
}

export interface Published {
  /** `owner/repo#12` */
  pull: string;
  url: string;
  /** The commit that was pushed and verified. */
  head: string;
  /** This call opened the pull request. */
  created: boolean;
  draft: boolean;
  /** Empty when the gate passed. */
  blockers: GateBlocker[];
  commands: CommandOutcome[];
}

export async function publish(session: Session, options: PublishOptions): Promise<Published> {
  const plan = await planPublishing(session, options);
  const { repo, remote, branch, head, existing, tell } = plan;
  const scratch = await Scratch.open(plan);
  await scratch.requireNewCommits();
  if (!plan.isPushed) {
    tell(`Pushing ${branch.name} (${shortSha(head)}).`);
    await branch.push(remote, head);
  }
  const description = await describe(plan, scratch);
  const opened = existing ?? (await open(plan, description, options));
  const facts = await runGate(plan, scratch, description);
  await scratch.clone.release();

  // People may have written in the description while the gate ran.
  const pull = await rereadPull(repo, opened);
  if (!pull.isOpen)
    throw new TogreenError(`${pull.url} was closed while the gate ran. Reopen it and publish again.`);
  const regions = [...description.regions, { name: 'gate' as const, text: gateRecordOf(facts) }];
  const body = regions.reduce(withRegion, pull.body);
  await editPull(repo, pull, { body, title: options.title, base: options.base });

  const blockers = blockersOf(facts);
  const isDue = pull.isDraft && blockers.length === 0 && !options.draft;
  if (isDue) await markReady(repo, pull);
  return {
    pull: nameOf({ ...repo.ref, number: pull.number }),
    url: pull.url,
    head,
    created: existing === null,
    draft: pull.isDraft && !isDue,
    blockers,
    commands: facts.commands,
  };
}

async function open(plan: Plan, description: Description, options: PublishOptions): Promise<BranchPull> {
  const { repo, branch, head, base, tell } = plan;
  const regions = [...description.regions, { name: 'gate' as const, text: unfinishedGateRecord(head) }];
  const title = options.title ?? description.title;
  const pull = await openDraft(repo, branch.name, { title, base, body: regions.reduce(withRegion, '') });
  tell(`Opened the draft ${pull.url}`);
  return pull;
}

async function runGate(plan: Plan, scratch: Scratch, { missingEvidence }: Description): Promise<GateFacts> {
  const { branch, remote, head } = plan;
  const commands = await verify(plan, scratch);
  const [localHead, remoteHead, uncommittedPaths] = await Promise.all([
    branch.head(),
    branch.remoteTip(remote, branch.name),
    branch.countUncommitted(),
  ]);
  return { head, commands, localHead, remoteHead, uncommittedPaths, missingEvidence };
}
