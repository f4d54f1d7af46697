import type { Comment } from '../model/issue.js';
import { Pull } from '../model/pull.js';
import type { Repo } from '../model/repo.js';
import { callCounter, type ScriptCall } from './script-call.js';

export interface BotOptions {
  /** The bot's login. Its own comments never trigger it. */
  login: string;
  /** What a conversation comment has to contain, such as `@codex review`. */
  trigger: string | RegExp;
  delayMs?: number;
  act: (call: ScriptCall & { comment: Comment }) => unknown;
}

/** A bot that is driven by comments. What it posts is up to `act`. */
export function scriptBot(repo: Repo, { login, trigger, delayMs = 0, act }: BotOptions): void {
  const { background, events } = repo.world;
  const nextCall = callCounter();

  function start(pull: Pull, comment: Comment): void {
    if (pull.repo !== repo) return;
    const call = { ...nextCall(pull), comment };
    background.after(delayMs, () => background.unlessClosed(act(call)));
  }

  events.on('comment', ({ issue, comment }) => {
    const { author, body } = comment;
    const isAsked = typeof trigger === 'string' ? body.includes(trigger) : body.search(trigger) >= 0;
    if (issue instanceof Pull && isAsked && author.login !== login) start(issue, comment);
  });
}
