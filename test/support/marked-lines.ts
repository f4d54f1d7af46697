/** What Copilot says about a line that holds one of these words, and the tier which that earns. */
const REMARKS = {
  /** confirm */
  RISKY: (text) => `Refactor this: \`${text}\` should be \`${text.replace('BUG', 'OK')}\`.`,
  /** human */
  VAGUE: () => 'Consider whether this could perhaps be arranged differently in some cases.',
  /** auto */
  BUG: (text) => `Typo: \`${text}\` should be \`${text.replace('BUG', 'OK')}\`.`,
};

/** A review that flags each marked line of the pull request's files. */
export function markedLines({ pull, head, read }) {
  return pull.files(head).flatMap(({ path }) =>
    (read(path) ?? '').split(/\r?\n/).flatMap((text, index) => {
      const mark = text.includes('OK') ? undefined : Object.keys(REMARKS).find((word) => text.includes(word));
      return mark
        ? { path, line: index + 1, body: REMARKS[mark](text), hidden: text.includes('hidden') }
        : [];
    }),
  );
}
