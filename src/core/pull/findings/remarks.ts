// Recognizes holds and plain praise in a person's remark by their wording. The agent assesses every other remark.

/** GitHub shows `> [!WARNING]` and the lines under it as a notice by the author, and not as a quote. */
const ALERT = /^ {0,3}> *\[![a-z]+\].*(?:\n {0,3}>.*)*/gim;
const QUOTE = /^ {0,3}>.*/gm;
const CODE_OR_HIDDEN = /```[^]*?(?:```|$)|`[^`\n]*`|<!--[^]*?(?:-->|$)/g;
const STRUCK_OUT = /~~[^~\n]+~~/g;
const OWN_COMMAND = /^ {0,3}\/togreen\b.*/gim;

/** What follows the verb when it is about the pull request, and not about two lists or functions. */
const ABOUT_THE_PULL =
  'this|it|yet|until|before|now|today|tonight|tomorrow|without|unless|while|because|since|as|just|for|on|over|during|if|after|pending|till?|right|so|ever|here|i|we|wip|please|pls|anything|(?:in)?to (?:main|master)|the (?:pr|pull|branch|change)';

/** These say that the pull request must wait. A wrong match only asks the operator, so the list errs on that side. */
const HOLD = new RegExp(
  [
    String.raw`\b(?:do[ -]?n[o']?t|not to|let'?s not|never|should ?n[o']?t|must ?n[o']?t|can ?n?[o']?t)[ -](?!forget|hesitate)(?:\w+ ){0,2}(?:merged?|land(?:ed)?|ship(?:ped)?)\b ?(?:(?:${ABOUT_THE_PULL})\b|[^\w ]|$)`,
    String.raw`\b(?:hold off|on hold|please hold|please wait|hold (?:this|the merge|merging))\b`,
    String.raw`\bwait\b[^.\n]{0,80}\b(?:before|with|on|to) (?:you |we )?(?:merg|land|ship)`,
    String.raw`(?:\bnot|n't) (?:yet )?(?:ready|safe|ok) (?:to|for) (?:be )?(?:merg|land|ship)`,
    String.raw`\b(?:dnm|nack)\b|^/(?:hold|block|wip)\b(?! cancel)|\bno merg(?:e|es|ing) (?:until|till?|before|yet|today)\b|\bblocked (?:on|by) \S*#\d|\b(?:code|merge) freeze\b`,
  ].join('|'),
  'im',
);

const PRAISE =
  /\b(?:lgtm|looks? (?:really |very )?(?:good|great|fine|right)(?: to me)?|ship it|thanks?(?: you)?(?: a lot)?|thx|ty|(?:very |really )?(?:nice|great|good|awesome|excellent)(?: (?:work|job|catch|one|stuff))?|well done|love (?:it|this)|approved?|cool|neat|perfect)\b|(?<!:)\+1|@[\w-]+/gi;
/** Any other picture may be an objection, such as a stop sign or a bug. */
const FRIENDLY_EMOJI =
  /:(?:\+1|thumbsup|tada|rocket|shipit|ship|heart|clap|100|fire|pray|smile|sparkles|raised_hands|ok_hand|white_check_mark):|[👍🎉🚀🚢❤👏💯🔥🙏🙂😀😄😊✨🙌👌✅✔]|\p{Emoji_Modifier}|\ufe0f/gu;

/** A line such as `@codex review` or `/retest` is meant for a bot. */
const FOR_A_BOT =
  /^ {0,3}(?:(?:[@/]\S+|bugbot|cursor) (?:full )?(?:review|run)(?: once)?|\/[\w-]+)[ \t]*$/gim;

/** Leaves out what the author quotes, has struck out, or tells togreen to do. */
function ownWords(body: string): string {
  return body
    .replaceAll('\r\n', '\n')
    .replaceAll('’', "'")
    .replace(ALERT, (alert) => alert.replace(/^ {0,3}>/gm, ''))
    .replace(QUOTE, '')
    .replace(STRUCK_OUT, '')
    .replace(OWN_COMMAND, '');
}

export function isHold(body: string): boolean {
  const prose = ownWords(body).replace(CODE_OR_HIDDEN, ' ');
  return HOLD.test(prose.replace(/[*_ \t\u00a0]+/g, ' '));
}

/** Whether there is nothing in it but praise, commands for bots, and punctuation that asks nothing. */
export function asksNothing(body: string): boolean {
  // A quote with no word around it may well be the point.
  const isOnlyQuote = body.trim() !== '' && body.replace(QUOTE, '').trim() === '';
  const rest = ownWords(body).replace(FOR_A_BOT, '').replace(FRIENDLY_EMOJI, '').replace(PRAISE, '');
  return !isOnlyQuote && !isHold(body) && /^[\s.,!:;)*_–—-]*$/.test(rest);
}
