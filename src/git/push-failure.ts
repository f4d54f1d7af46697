/**
 * Why a push failed. The branch has `moved`, a `rule` forbids the push, the trouble is temporary (`passing`), the server
 * has `refused` it for another reason, or the `transport` failed before the server could say anything about the branch.
 */
export type PushFailure = 'moved' | 'rule' | 'passing' | 'refused' | 'transport';

/** The first that matches decides. A rule may quote any text, and GitHub's own faults also come as "remote rejected". */
const SIGNS: [PushFailure, RegExp][] = [
  ['rule', /\bGH0\d\d:|refusing to allow/],
  ['moved', /stale info|non-fast-forward|fetch first|cannot lock ref|incorrect old value/],
  [
    'passing',
    /internal (?:server )?error|bad gateway|service unavailable|temporarily|timed? ?out|try again later|rate limit|error in commit_refs|\((?:failure|failed|failed to (?:lock|write|update ref)|unpacker error)\)|\[remote failure\]/i,
  ],
  ['rule', /declined|permission denied\)/],
  ['refused', /\[remote rejected\]/],
];

/** @param names the branch and the remote's URL, which git repeats and which may hold any word */
export function pushFailureIn(output: string, names: { branch: string; url: string }): PushFailure {
  const text = output.replaceAll(names.url, '').replaceAll(`refs/heads/${names.branch}`, '');
  return SIGNS.find(([, sign]) => sign.test(text))?.[0] ?? 'transport';
}
