import { keyOf } from '../../hash.js';
import { counted } from '../../words.js';
import type { Finding } from '../finding.js';
import { EMPTY_REMARK, hiddenFinding } from './build.js';

/** What the agent says is one finding in a text. */
export interface Quote {
  quote: string;
  path: string | null;
  line: number | null;
}

/** A shorter quote could match by chance, and would tell whoever fixes it nothing. */
const SHORTEST_QUOTE = 15;
/** The ledger keeps each of these texts whole. */
const LONGEST_QUOTE = 8000;

const singleSpaced = (text: string): string => text.replace(/\s+/g, ' ').trim();

/**
 * Makes findings of the quotes that appear word for word in the section, so that the agent can invent none.
 * `doubt` says why a person still has to read the section, and is null if nobody has to.
 * @param parsed the findings that adapters have parsed, which must not be added twice
 */
export function checkQuotes(
  section: Finding,
  quotes: Quote[],
  parsed: Finding[],
): { findings: Finding[]; doubt: string | null } {
  const whole = singleSpaced(section.body);
  const isVerbatim = ({ quote }: Quote): boolean =>
    singleSpaced(quote).length >= SHORTEST_QUOTE &&
    quote.length <= LONGEST_QUOTE &&
    whole.includes(singleSpaced(quote));
  const known = parsed
    .filter(
      ({ bot, commit, warning }) => bot === section.bot && commit === section.commit && warning === undefined,
    )
    .map(({ body }) => singleSpaced(body));
  const isKnown = ({ quote }: Quote): boolean => known.some((body) => body.includes(singleSpaced(quote)));

  const verbatim = quotes.filter(isVerbatim);
  // Two passages of one finding must not pass for two findings.
  const texts = verbatim.map(({ quote }) => singleSpaced(quote));
  const isPartOfAnother = ({ quote }: Quote): boolean =>
    texts.some((text) => text !== singleSpaced(quote) && text.includes(singleSpaced(quote)));
  const made = verbatim
    .filter((quote) => !isKnown(quote) && !isPartOfAnother(quote))
    .map((quote) => findingFrom(section, quote));
  const findings = [...new Map(made.map((finding) => [finding.id, finding])).values()];
  const { declared = 1 } = section;
  if (verbatim.length < quotes.length)
    return { findings, doubt: 'The agent quoted something that is not in it.' };
  const hasTooFew = findings.length < declared;
  return {
    findings,
    doubt: hasTooFew ? `The agent found ${counted(findings.length, 'finding')} in it.` : null,
  };
}

function findingFrom({ id, body, commit, url, author, bot }: Finding, { quote, path, line }: Quote): Finding {
  // A path that the text does not name is the agent's guess.
  const isNamed =
    path !== null && body.replaceAll('\u200b', '').includes(path) && !/^\/|(?:^|\/)\.\.(?:\/|$)/.test(path);
  const place = isNamed ? { path, line } : {};
  const remark = {
    ...EMPTY_REMARK,
    ...place,
    body: quote.trim(),
    idText: singleSpaced(quote),
    commit,
    url,
    standing: true,
  };
  const finding = hiddenFinding(remark, author, bot);
  // A quote can be the whole section, and still needs an id of its own.
  return { ...finding, id: `f${keyOf(id, finding.id)}` };
}
