import { withoutBlocks } from '../parsing/clean.js';
import { before, strip } from '../parsing/markdown.js';

/** Older comments write the emoji of a badge as a shortcode, such as `:warning:`. */
export const SHORTCODE_BADGES = /^_:\w{1,40}: [^_\n]{1,60}_(?: \| _[^|\n]{1,80}_){0,5} *$/gm;

const NOTICES = new RegExp(
  [
    SHORTCODE_BADGES.source,
    '(?<=Committable suggestion</summary>\\s{1,4})> ‼.*(?:\\n>.*){0,5}',
    '^(?:> )?Committable suggestion skipped:.*',
    '^✅ Confirmed as addressed .*',
    '^_Sources?: [^_\\n]{1,80}_$',
  ].join('|'),
  'gm',
);
const BACKGROUND = /^\W*(?:tools|learnings (?:used|added)|skipped due to learnings)$/i;
const RESEARCH = /^\W*(?:analysis chain|verification (?:successful|inconclusive)|scripts? executed)$/i;
const LOG = /^(?:\S{1,2} )?(?:Scripts? executed|Web query):/m;
const TITLE = /^\s*\*\*/;

/**
 * Leaves out CodeRabbit's notices, linter output and the logs of its scripts. A block of logs can open with a first
 * draft of the finding, which is kept unless the final one follows the block.
 */
export function withoutLogs(text: string): string {
  const rest = withoutBlocks(text, BACKGROUND);
  return strip(
    withoutBlocks(rest, RESEARCH, (block) =>
      TITLE.test(rest.slice(block.end)) ? '' : before(block.text, LOG),
    ),
    NOTICES,
  );
}
