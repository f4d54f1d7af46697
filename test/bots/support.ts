import { readdirSync, readFileSync } from 'node:fs';
import { BOTS } from '../../src/bots/index.js';
import type { CheckRun, Facts, Review } from '../../src/core/pull/facts.js';
import type { BotId } from '../../src/core/settings.js';
import * as build from '../support/facts.js';

export const SETTLE = 2 * build.MINUTE;

type Scene = Parameters<typeof build.facts>[0];

/** One adapter, and builders for what its account posts. */
export function harness(id: BotId, login: string, runName = '') {
  const adapter = BOTS.find((candidate) => candidate.id === id)!;
  const author = build.bot(login);
  const thread = (body: string, first: Parameters<typeof build.thread>[1] = {}) =>
    build.thread({}, { author, body, ...first });
  return {
    adapter,
    author,
    thread,
    review: (body: string, rest: Partial<Review> = {}) => build.review({ author, body, ...rest }),
    comment: (body: string, minute = 5, editedMinute = minute) =>
      build.comment({ author, body, createdAt: build.at(minute), updatedAt: build.at(editedMinute) }),
    run: (rest: Parameters<typeof build.checkRun>[0] = {}) =>
      build.checkRun({ name: runName, app: login, ...rest }),
    react: (content: string, minute: number) =>
      build.reaction({ login, content, createdAt: build.at(minute) }),
    progress: (scene: Scene) => adapter.progress(build.facts(scene), { settle: SETTLE }),
    hidden: (scene: Scene) => adapter.hidden(build.facts(scene)),
    inline: (body: string) => adapter.inline(thread(body), build.facts()),
    reviewsUnasked: (scene: Scene) => adapter.reviewsUnasked(build.facts(scene)),
  };
}

export const details = (summary: string, text: string) =>
  `<details>\n<summary>${summary}</summary>\n\n${text}\n</details>`;

export const fence = (info: string, code: string) => `\`\`\`${info}\n${code}\n\`\`\``;

/** Matches a remark that carries raw text which the adapter could not read. */
export const isWarning = (remark: { warning?: string }) => remark.warning !== undefined;

interface Fixture {
  reviews?: {
    login: string;
    state: Review['state'];
    commit: 'HEAD' | 'OLD';
    body: string;
    comments?: { path: string; line: number; start_line: number | null; body: string }[];
  }[];
  comments?: { login: string; body: string }[];
  reactions?: { login: string; content: string }[];
  checkRuns?: Partial<CheckRun>[];
  statuses?: { context: string; state: 'success' | 'pending'; description: string; login: string }[];
  expect: { bot: BotId; state: string; findings?: { path: string | null; line: number | null }[] };
  /** What else holds for the first finding. */
  expectAlso?: { title?: string; severity?: string; suggestion?: string; bodyLacks?: string[] };
}

const SHAS = { HEAD: build.HEAD, OLD: build.OLD };

const actorOf = (login: string) => ({ login: login.replace('[bot]', ''), isBot: login.endsWith('[bot]') });

function factsOf({
  reviews = [],
  comments = [],
  reactions = [],
  checkRuns = [],
  statuses = [],
}: Fixture): Facts {
  return build.facts({
    reviews: reviews.map(({ login, state, commit, body }, index) =>
      build.review({ id: `${index}`, author: actorOf(login), state, commit: SHAS[commit], body }),
    ),
    threads: reviews.flatMap(({ login, commit, comments: inline = [] }, index) =>
      inline.map(({ path, line, start_line: originalStartLine, body }, position) =>
        build.thread(
          { path, line, originalStartLine, isResolved: commit === 'OLD' },
          {
            id: `${index}${position}`,
            author: actorOf(login),
            body,
            commit: SHAS[commit],
            reviewId: `${index}`,
          },
        ),
      ),
    ),
    comments: comments.map(({ login, body }, index) =>
      build.comment({ id: `${index}`, author: actorOf(login), body }),
    ),
    reactions: reactions.map(({ login, content }) =>
      build.reaction({ login: actorOf(login).login, content }),
    ),
    checkRuns: checkRuns.map((run) => build.checkRun(run)),
    workflowRuns: [build.workflowRun({ event: 'dynamic' })],
    statuses: statuses.map(({ login, ...status }) =>
      build.commitStatus({ ...status, creator: actorOf(login) }),
    ),
  });
}

const CORPUS = new URL('../corpus/', import.meta.url);

export const corpus = readdirSync(CORPUS, { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.json'))
  .sort()
  .map((name) => {
    const text = readFileSync(new URL(name, CORPUS), 'utf8').replace(
      /\{\{(HEAD|OLD)(\d*)\}\}/g,
      (_, commit: 'HEAD' | 'OLD', length: string) => SHAS[commit].slice(0, Number(length || 40)),
    );
    const fixture = JSON.parse(text) as Fixture;
    const adapter = BOTS.find(({ id }) => id === fixture.expect.bot)!;
    return { name, adapter, facts: factsOf(fixture), expected: fixture.expect, also: fixture.expectAlso };
  });
