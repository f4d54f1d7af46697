import type { Obstacle } from '../../core/pull/reviewers/review-bot.js';
import { type Notices, obstacleIn } from './notices.js';

/** A review can skip some files and still be a review, as in "3 files skipped" or "Skipped 2 generated files". */
const PARTLY_SKIPPED =
  /\b\d{1,6} (?:[a-z]{1,20} ){0,3}skipped\b|\bskipp(?:ed|ing):? \(?\d|\bfiles? (?:were |was )?skipped\b/gi;

/** A review may discuss limits and quotas in the code, so each wording also says that one was used up. */
const SKIPS: Notices = [
  [/\brate[- ]limited\b|\brate[- ]limit (?:was |is |has been )?(?:reached|exceeded|hit)\b/i, 'rate_limit'],
  [/\b(?:reached|exceeded|hit) (?:\S{1,20} ){0,3}rate[- ]limit\b/i, 'rate_limit'],
  [/\btoo (?:large|big) (?:to|for) review|\b(?:PR|pull request|diff) (?:is )?too (?:large|big)\b/i, 'size'],
  [/\btoo many (?:changed )?(?:files|lines|changes)\b/i, 'size'],
  [
    /\b(?:limit|quota|credits?|budget|trial|subscription) (?:(?:was|is|are|has|have|been) ){0,2}(?:reached|exceeded|exhausted|spent|used up|expired|ended|hit)\b/i,
    'quota',
  ],
  [
    /\b(?:reached|exceeded|hit|used up|exhausted) (?:\S{1,20} ){0,5}(?:limit|quota|credits|budget)\b/i,
    'quota',
  ],
  [/\b(?:out of|no|insufficient|not enough|lack of) (?:\S{1,20} )?(?:credits|quota)\b/i, 'quota'],
  [/\bcredit balance is too low\b/i, 'quota'],
  [/\bskipp(?:ed|ing)\b|\bnot reviewed\b|\bno review (?:was )?(?:run|performed)\b/i, 'skipped'],
  [/\breviews? (?:(?:is|are|was|were|has been|have been) )?(?:paused|disabled)\b/i, 'skipped'],
  [/\b(?:unable to|could not|couldn['’]t|did not|didn['’]t) (?:run|review)\b/i, 'error'],
];

/**
 * Tells why a bot did not review, if the text of its check run or commit status says that it skipped or hit a limit.
 * Such a check often passes. Give it a title, summary or description, and not the text of findings.
 */
export function obstacleInCheck(text: string): Obstacle | undefined {
  return obstacleIn(text.replace(PARTLY_SKIPPED, ''), SKIPS);
}
