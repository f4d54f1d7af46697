import { TogreenError } from '../../core/errors.js';
import { type Attempt, excerpt } from '../answers.js';
import type { CliResult, Vendor } from './vendor.js';

/**
 * Stack frames are ignored, because one such as `authenticate (cli.js:429:7)` would look like a login error or
 * a rate limit.
 */
const STACK_FRAME = /^[ \t]+at .*:\d+:\d+\)?$/gm;
const OUTDATED = /unknown (option|argument)|unexpected argument/i;
const NO_CREDIT =
  /credit balance|insufficient.quota|out of credits|credits are depleted|quota exceeded\. check/i;
const LIMITED =
  /(usage|rate|session|weekly).limit|hit your .*limit|quota|too many requests|resource.exhausted|\b429\b/i;
const UNPAID = /billing.error|payment required|\b402\b/i;
const LOGGED_OUT =
  /not logged in|\/login|(log|sign) in again|unauthori[sz]ed|authenticat|auth method|specify the \w+_KEY|api.key not valid|(invalid|incorrect).api.key|\b401\b/i;

const UNIT_MS = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000 };
const SHORTEST_WAIT_MS = UNIT_MS.m;
const USUAL_WAIT_MS = 15 * UNIT_MS.m;

/** Classifies a CLI's error as a usage limit or a failed attempt. Throws if only a person can mend it. */
export function diagnose(vendor: Vendor, output: string, report: CliResult, now: number): Attempt {
  const { title, npmPackage, login } = vendor;
  const { costUsd = 0 } = report;
  const said = excerpt(output);
  const errorText = output.replace(STACK_FRAME, '');
  if (OUTDATED.test(errorText)) {
    throw new TogreenError(
      `${title} refused an option (${said}). Run \`npm install -g ${npmPackage}@latest\`.`,
    );
  }
  if (NO_CREDIT.test(errorText) || UNPAID.test(errorText)) {
    throw new TogreenError(`${title} has no credit left (${said}). Add some, or set another \`agent\`.`);
  }
  if (report.retryAt !== undefined || LIMITED.test(errorText)) {
    const named = report.retryAt ?? retryTimeFromDelay(errorText, now) ?? retryTimeFromClock(errorText, now);
    const retryAt = Math.max(named ?? now + USUAL_WAIT_MS, now + SHORTEST_WAIT_MS);
    return { kind: 'limited', reason: `${title} has reached a usage limit: ${said}`, retryAt, costUsd };
  }
  if (LOGGED_OUT.test(errorText)) {
    throw new TogreenError(`${title} is not logged in (${said}). To log in, ${login}.`);
  }
  return { kind: 'failed', reason: `${title} failed: ${said}`, costUsd };
}

/** Reads a time from words such as "Try again in 2 hours 5 minutes" or "reset after 1h2m3s". */
function retryTimeFromDelay(errorText: string, now: number): number | null {
  const phrase = /(?:again|retry|resets?) (?:in|after) ((?:[\d.]+ ?[dhms][a-z]*,? ?)+)/.exec(errorText)?.[1];
  if (phrase === undefined) return null;
  const parts = [...phrase.matchAll(/(\d+(?:\.\d+)?) ?(?!ms)([dhms])/g)];
  return parts.reduce(
    (time, [, count, unit]) => time + Number(count) * UNIT_MS[unit as keyof typeof UNIT_MS],
    now,
  );
}

/**
 * Reads a time from "Try again at 3:45 PM" or "at Jan 2nd, 2027 3:45 PM", in local time. It adds a minute,
 * since no seconds are given.
 */
function retryTimeFromClock(errorText: string, now: number): number | null {
  const match = /again at (?:(\w+ \d+)\w*(, \d{4}) )?(\d+:\d\d [AP]M)/.exec(errorText);
  if (match === null) return null;
  const [, day = new Date(now).toDateString(), year = '', clock = ''] = match;
  const time = Date.parse(`${day}${year} ${clock}`);
  return Number.isNaN(time) ? null : time + UNIT_MS.m;
}
