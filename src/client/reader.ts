import { TogreenError } from '../core/errors.js';
import type { PullRef, RepoRef } from '../core/pull-ref.js';
import type { Settings } from '../core/settings.js';
import type { Reading } from '../core/take-snapshot.js';
import type { PullContext } from '../github/client.js';
import { readFacts } from '../github/facts.js';
import { findPullOfBranch, readRepository, recentBotActors } from '../github/repository.js';
import { type Access, type AccessTo, openAccess } from '../inspect/access.js';
import { checkOf, type CheckResult } from '../inspect/check.js';
import { isPushForbidden, requireDrivable, strangerRefusal } from '../inspect/preflight.js';
import type { Recording } from '../inspect/recording.js';
import { readSecondIdentity } from '../inspect/second-identity.js';
import type { TriageResult } from '../inspect/triage.js';
import type { WhyResult } from '../inspect/why.js';
import type { Surroundings, WithSettings } from './options.js';

interface Read {
  access: Access;
  pull: PullContext;
  reading: Reading;
  settings: Settings;
}

/** The verbs that need GitHub and no Temporal. None of them writes. */
export class Reader {
  private constructor(readonly accessTo: AccessTo) {}

  static async open({ env }: Surroundings): Promise<Reader> {
    return new Reader(await openAccess(env));
  }

  async pullOfBranch(repo: RepoRef, branch: string): Promise<PullRef> {
    const number = await findPullOfBranch({ github: (await this.accessTo(repo)).github, ref: repo }, branch);
    if (number !== null) return { ...repo, number };
    throw new TogreenError(
      `The branch ${branch} has no open pull request in ${repo.owner}/${repo.repo}. Open one, or name one: owner/repo#12.`,
    );
  }

  async check(
    ref: PullRef,
    options: WithSettings & { record?: boolean },
  ): Promise<CheckResult & { recording?: Recording }> {
    const { reading, settings, access } = await this.read(ref, options);
    const result = checkOf(reading, settings);
    if (!options.record) return result;
    const { recordingOf } = await import('../inspect/recording.js');
    return { ...result, recording: recordingOf(reading, ref, access.token) };
  }

  async triage(ref: PullRef, options: WithSettings): Promise<TriageResult> {
    const [{ access, pull, reading, settings }, { triageOf }] = await Promise.all([
      this.read(ref, options),
      import('../inspect/triage.js'),
    ]);
    return triageOf(access, pull, reading, settings);
  }

  async why(ref: PullRef): Promise<WhyResult> {
    const access = await this.accessTo(ref);
    // The bots' adapters load while GitHub answers.
    const [facts, { whyOf }] = await Promise.all([
      readFacts({ github: access.github, ref }, { gitEmail: null, wantsAnnotations: () => false }),
      import('../inspect/why.js'),
    ]);
    return whyOf(facts);
  }

  /** The settings for a run, if togreen may drive this pull request. */
  async preflight(ref: PullRef, options: WithSettings): Promise<{ settings: Settings; check: CheckResult }> {
    const { access, pull, reading, settings } = await this.read(ref, options);
    const repository = await readRepository(pull);
    const canPush = repository.canPush && !(await isPushForbidden(repository.cloneUrl, access.token));
    requireDrivable(ref, reading.facts, { ...repository, canPush }, settings);
    const stranger = await strangerRefusal(pull, reading.facts.pull.author, reading.facts.viewer, settings);
    if (stranger) throw new TogreenError(stranger);
    return { settings, check: checkOf(reading, settings) };
  }

  async read(ref: PullRef, options: WithSettings): Promise<Read> {
    const access = await this.accessTo(ref);
    const pull = { github: access.github, ref };
    const [{ readSettings }, { interpret, readPull }] = await Promise.all([
      import('../inspect/settings.js'),
      import('../inspect/read.js'),
    ]);
    const settings = await readSettings(access, pull, options.settings ?? {});
    const [facts, recent, second] = await Promise.all([
      readPull(access, pull),
      settings.reviewers === 'auto' ? recentBotActors(pull) : [],
      readSecondIdentity(access, pull),
    ]);
    return {
      access,
      pull,
      reading: interpret({ ...facts, secondIdentity: second ?? undefined }, settings, recent),
      settings,
    };
  }
}
