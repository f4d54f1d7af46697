import { CODE } from './comment-text.js';

/** Matches any of the phrases as whole words. ` … ` is a short gap within one sentence. */
function phrases(...list: string[]): RegExp {
  const source = list.join('|').replaceAll(' … ', String.raw` (?:[^.!?\n]{0,60} )?`);
  return new RegExp(String.raw`(?<!\w)(?:${source})(?!\w)`, 'i');
}

const NULL_VALUE = `(?:null|nil|none|undefined|nullish|${CODE})`;
const ALTER = '(?:chang|alter|modif|updat|adjust|redefin|revis|break|switch)(?:e|es|ed|s|y|ies|ying|ing)?';
const MEANING = '(?:semantics?|behaviou?rs?|contracts?)';
const THROW = '(?:throw|throws|throwing|raise|raises|raising)';
const RETURN = '(?:return|returns|returning)';
const RATHER = String.raw`(?:instead of|rather than|versus|vs\.?)`;

export const VAGUE = phrases(
  'consider',
  '(?:might|may) want to',
  'could(?! not)',
  'perhaps',
  'maybe',
  'in some cases',
);

export const MECHANICAL = phrases(
  'typos?|misspel(?:led|t|ling)|spelling',
  `(?:${NULL_VALUE}|bounds?|range|length|zero|empty)[ -](?:check|guard)s?`,
  `guard(?:s|ing)? (?:against|clause|for|it|this|the|with|${CODE})|(?:a|missing) guard`,
  `check(?:ing)? (?:for|against) ${NULL_VALUE}|optional chaining`,
  `(?:missing|add|adding|forgot|needs|lacks|without)(?: an| the| to)? await`,
  `(?:not|never|n't|be) (?:being )?awaited|await (?:is missing|it|the|this)|unawaited`,
  'type (?:annotation|hint)s?|(?:missing|wrong|incorrect|explicit) type',
  'unused (?:import|variable|local|constant)s?|(?:import|variable) … (?:unused|never used)',
  'missing (?:import|semicolon|comma)',
);

export const RENAME = phrases('renam(?:e|es|ed|ing)');
export const EXPORTED = phrases('export(?:s|ed)?', 'public');

/** Matches a comment that says what to write, however politely. */
export const REPLACEMENT = phrases(
  `(?:use|using|add|adding|call|calling|pass|passing|(?:should|must) (?:be|read|use)) ${CODE}`,
  `(?:replac|chang|renam)(?:e|ing) … (?:with|to|by) ${CODE}`,
);

/** Matches an instruction. It counts as concrete only if the comment is not vague and quotes some code. */
export const INSTRUCTION = phrases(
  String.raw`(?<=^|[.;:,!?] |\n|please |should |must )(?:add|use|change|set|pass|call|return|move|wrap|check|make|close|await|escape|validate|reject|throw|initiali[sz]e)`,
);
/** Matches an instruction that is concrete even without quoted code. */
export const SELF_CONTAINED_INSTRUCTION = phrases(
  String.raw`(?<=^|[.;:,!?] |\n|please |should |must )(?:remove|delete|drop|replace … with|use … instead|change … to)`,
  String.raw`should (?:be|read|say) ["'“‘<>=!\d]\S*`,
);

export const OTHER_FILES = phrases(
  '(?:across|throughout) … (?:files|modules|packages|services|codebase|project|repo|repository|application)',
  '(?:other|multiple|several|both|all|all the) (?:files|modules|packages|services|callers|call sites)',
  '(?:every|each) (?:caller|call site)|(?:separate|shared|new|own) (?:file|module|package)',
);

export const ERROR_HANDLING = phrases(
  '(?:error|exception)[ -]handling|try[ /-]?(?:catch|except)',
  '(?:catch|handle|handling|propagate|rethrow|swallow)(?:s|ing)? (?:the |this |these |all )?(?:error|exception|rejection)s?',
  '(?:make|making|convert|converting|turn|switch) … (?:async|asynchronous)|sync to async',
);

export const ASSERTIONS = phrases(
  `(?:${ALTER}|fix|remove|relax|regenerate) … (?:assertions?|fixtures?|snapshots?|expected values?)`,
);

/** This pattern is used only if no agent has said whether the finding is a bug. */
export const BUG_OR_SECURITY = phrases(
  'bug|crash(?:es)?|deadlocks?|race condition|data loss|(?:memory|resource) leak|infinite loop|off-by-one',
  'vulnerab(?:le|ility)|(?:sql|command|shell|code) injection|xss|csrf|ssrf|path traversal|security (?:risk|issue|hole)',
);

export const SIGNATURE = phrases(
  '(?<!(?:webhook|hmac|jwt|request|digital|commit) )signatures?',
  '(?:return|parameter|param|argument) types?',
  'type of … (?:parameter|argument)',
);

export const RESTRUCTURE = phrases('(?:refactor|restructur|redesign|rewrit|split)(?:e|s|ed|ing|ting)?');

export const RENAMES_EXPORT = 'it asks to rename something exported';

/** Requests that are never fixed without asking, each with its reason. */
export const NEEDS_APPROVAL: [RegExp, string][] = [
  [phrases('refactor(?:s|ed|ing)?'), 'it asks to refactor'],
  [
    phrases('align(?:s|ed|ing)?', '(?:normali|standardi)[sz](?:e|es|ed|ing)'),
    'it asks to align, normalize or standardize',
  ],
  [
    phrases(`${ALTER} … ${MEANING}`, `${MEANING} … ${ALTER}`, '(?:behaviou?ral|breaking) changes?'),
    'it asks to change semantics, behaviour or a contract',
  ],
  [SIGNATURE, 'it asks to change a signature, a return type or a parameter type'],
  [
    phrases(
      'error model',
      `${THROW} … ${RATHER} … ${RETURN}`,
      `${RETURN} … ${RATHER} … ${THROW}`,
      `${RATHER} ${THROW},? … ${RETURN}`,
      `${RATHER} ${RETURN},? … ${THROW}`,
    ),
    'it asks to change the error model, or to throw against returning',
  ],
];
