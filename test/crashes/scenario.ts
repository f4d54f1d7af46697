import { markerIn } from '../../dist/core/pull/record/read-marker.js';
import { nodeId } from '../../dist/fake-github/model/format.js';
import { scriptCi, scriptCopilot } from '../support/world.js';

export const SETTINGS = { merge: 'squash', status: true };

const FINDINGS = [
  { path: 'greeting.txt', line: 1, body: 'Typo: `BUG` should be `OK`.' },
  { path: 'farewell.txt', line: 1, body: 'Typo: `BUG` should be `OK`.', hidden: true },
  { path: 'prices.txt', line: 1, body: 'This price is negative, so the total is wrong.' },
  { path: 'codes.txt', line: 1, body: 'Consider whether the codes could perhaps be managed elsewhere.' },
];

const ASSESSMENTS = {
  'prices.txt': { classification: 'false_premise', reason: 'The price is 5.' },
  'codes.txt': {
    classification: 'valid_fix_required',
    reason: 'Each new code needs a release, which this pull request does not set out to change.',
    approach: 'Load the codes from a table.',
    questions: ['Who maintains the codes?'],
  },
};

/** A pull request, in a repository of its own, with a finding to fix, a hidden one, one to decline and one to defer. */
export function openScenario(world) {
  const repo = world.createRepo({ files: { 'README.md': '# shop\n' } });
  scriptCi(repo, { run: () => true });
  scriptCopilot(repo, { review: ({ read }) => (read('greeting.txt').includes('BUG') ? FINDINGS : []) });
  world.agent.script(repo, {
    assess: ({ findings }) => ({
      findings: findings.map(({ id, path }) => ({
        id,
        ...(ASSESSMENTS[path] ?? { classification: 'valid_fix_required', reason: 'It is misspelt.' }),
      })),
    }),
  });
  world.agent.charge(repo, 0.25);
  const files = { 'greeting.txt': 'BUG\n', 'farewell.txt': 'BUG\n', 'prices.txt': '5\n', 'codes.txt': 'A\n' };
  return repo.openPull({ files });
}

export function isWriteTo(pull, { isWrite, path, body }) {
  if (!isWrite) return false;
  if (new RegExp(`/${pull.repo.name}(/|\\.git/)`).test(path)) return true;
  // A mutation names no repository, only a node.
  const values = Object.values(body?.variables ?? {}).map(String);
  return [pull, ...pull.threads].some(({ id }) => values.some((value) => value.endsWith(nodeId('', id))));
}

export function nameOfWrite({ fields, operation }) {
  return fields[0] ?? operation.replace('/repos/{owner}/{repo}', '');
}

/** All that a run leaves on GitHub, less the ids, SHAs and links that differ from one repository to the next. */
export function endingOf(pull) {
  const { repo } = pull;
  const plain = (text) =>
    text
      .replace(/\n*<!-- togreen:.*/, '')
      .replace(/http:[^\s)]+/g, 'URL')
      .replace(/\b[a-z]+-[a-z0-9-]{6,}\b|\b[0-9a-f]{7,40}\b/g, 'ID');
  return {
    state: pull.state,
    tree: repo.git.commit(repo.sha()).tree,
    commitsOnMain: repo.log().length,
    branches: [...repo.branches.keys()],
    commits: pull.commits.map(({ message }) => message.split('\n', 1)[0]),
    threads: pull.threads.map(({ path, comments, isResolved }) => ({
      path,
      replies: comments.slice(1).map(({ body }) => plain(body)),
      isResolved,
    })),
    issues: repo.issues.map(({ title, body, labels }) => ({ title, body: plain(body), labels })),
    reports: pull.comments.map(({ body }) => ({
      heading: plain(body.split('\n', 1)[0]),
      findings: markerIn(body)
        ?.findings?.map(({ path, disposition, round }) => `${path} ${disposition} in round ${round}`)
        .sort(),
    })),
    reviewRequests: pull.timeline.filter(({ type }) => type === 'REVIEW_REQUESTED_EVENT').length,
    statuses: repo.statusesOn(pull.head).map(({ context, state }) => `${context} ${state}`),
  };
}
