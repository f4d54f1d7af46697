import { COPILOT, scriptCi, scriptCopilot } from '../../dist/fake-github/index.js';

export function times(count, make) {
  return Array.from({ length: count }, (_, index) => make(index));
}

/** Source files in which each line has a typo that the scripted agent mends, and a finding for each. */
export function typos(count, perFile, folder = 'src') {
  const findings = times(count, (index) => ({
    path: `${folder}/part${Math.floor(index / perFile)}.js`,
    line: (index % perFile) + 1,
    body: `Typo: \`BUG\` in \`label${index}\` should be \`OK\`.`,
  }));
  const files = {};
  findings.forEach(({ path }, index) => {
    files[path] = `${files[path] ?? ''}const label${index} = 'BUG'; // ${folder}\n`;
  });
  return { files, findings };
}

/** A pull request that passes CI, and on which Copilot, once asked, raises these findings. */
export function unreviewedPull(repo, { files, findings }) {
  scriptCi(repo, { run: () => true });
  scriptCopilot(repo, { review: ({ count }) => (count === 1 ? findings : []) });
  return repo.openPull({ files });
}

export async function reviewedPull(world, repo, content) {
  const pull = unreviewedPull(repo, content);
  pull.requestReview(COPILOT);
  await world.github.idle();
  return pull;
}
