import type { Settings } from '../settings.js';

/** These words say not to merge wherever they stand, as in `do-not-merge/hold`. */
const SAYS_NOT_TO_MERGE =
  /\b(?:(?:do ?not|don ?t|never) ?(?:auto ?)?(?:merge|land)|dnm|not ready (?:to|for) merg\w+|work in progress)\b/;

/** These words are also topics, as in `blocked users`, so they must be all that the label says. */
const IS_A_HOLD =
  /^(?:(?:s|status|state|pr|flag|meta) )?(?:wip|(?:on )?hold|not ready|no ?(?:auto ?)?merge|merge (?:hold|blocked)|hold merge|blocked(?: (?:by|on|upstream|external\w*|needs|waiting)\b.*)?)$/;

/** As in `blocked: design` and `hold/legal`, the rest of the label gives the reason. */
const STARTS_WITH_A_HOLD = /^\P{L}*(?:wip|hold|blocked)\s*[:/(]/iu;

/** Returns the labels that hold togreen's merge: its own two, and those that people commonly use for that. */
export function holdingLabels(labels: string[], { rework, human }: Settings['labels']): string[] {
  const own = [rework, human].map((label) => label.toLowerCase());
  return labels.filter((label) => {
    const words = wordsOf(label);
    return (
      own.includes(label.toLowerCase()) ||
      SAYS_NOT_TO_MERGE.test(words) ||
      IS_A_HOLD.test(words) ||
      STARTS_WITH_A_HOLD.test(label)
    );
  });
}

/** Drops case, punctuation and emoji, including those written as `:no_entry:`. */
function wordsOf(label: string): string {
  const words = label
    .toLowerCase()
    .replace(/(?<!\w):\w+:(?!\w)/g, ' ')
    .match(/\p{L}+/gu);
  return words?.join(' ') ?? '';
}
