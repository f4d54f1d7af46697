import { maskFences, MAX_ITEMS, unquote, withUnixLines } from './markdown.js';
import { outlineOf, type Section } from './outline.js';
import { AGENT_PROMPT, missedFindings, unparsed, type BodyEntry } from './remarks.js';

/** How one bot lays out a body. A section that is neither a known list nor known prose is reported as unparsed. */
export interface Layout {
  /** Labels of sections that hold no findings. Lists inside them are still read. */
  prose: RegExp;
  /** Labels of sections whose entries look like findings but are only praise or background. */
  praise?: RegExp;
  lists?: List[];
  /** Reads a section that is one finding by itself, whatever its label. Other sections give undefined. */
  single?: (section: Section) => BodyEntry | undefined;
  /** This matches the start of an entry. A match outside a list means that the list's label was not recognised. */
  strayEntry?: RegExp;
}

/** A kind of section whose label counts its entries. */
export interface List {
  label: RegExp;
  /** Whether a child section belongs to the list. Other children are judged by their own labels. */
  owns?(child: Section): boolean;
  /** `section` comes with only the children that the list owns. Null stands for an entry that has a thread. */
  read(section: Section): (BodyEntry | null)[];
}

const COUNT = /\((\d+)\)|: (\d+)$|^(\d+) /;
const ABOUT_FINDINGS = /(?:^| )(?:comment|issue|finding)s?(?:$|[ :])/i;

function countInLabel(label: string): number | undefined {
  const match = COUNT.exec(label);
  return match ? Number(match[1] ?? match[2] ?? match[3]) : undefined;
}

const rawOf = ({ label, text }: Section): string => `${label}\n\n${text.trim()}`;

function readList(section: Section, list: List, layout: Layout): BodyEntry[] {
  const isOwned = (child: Section): boolean => list.owns?.(child) ?? false;
  const entries = list.read({ ...section, children: section.children.filter(isOwned) });
  const atLeast = countInLabel(section.label) ?? (section.text.trim() === '' ? 0 : 1);
  return [
    ...entries.filter((entry) => entry !== null),
    ...missedFindings(rawOf(section), atLeast, entries.length),
    ...section.children.flatMap((child) => (isOwned(child) ? [] : readSection(child, layout, false))),
  ];
}

function strayEntriesIn({ ownText }: Section, { strayEntry }: Layout): BodyEntry[] {
  if (strayEntry === undefined || maskFences(ownText).search(strayEntry) === -1) return [];
  return [unparsed(ownText, 'This text looks like findings, but is in no section that togreen knows.')];
}

function readSection(section: Section, layout: Layout, isInProse: boolean): BodyEntry[] {
  const { label, children, text } = section;
  const asProse = (rules: Layout): BodyEntry[] => [
    ...strayEntriesIn(section, rules),
    ...children.flatMap((child) => readSection(child, rules, true)),
  ];
  const single = layout.single?.(section);
  if (single) return [single];
  if (layout.praise?.test(label)) return asProse({ ...layout, strayEntry: undefined, single: undefined });
  if (layout.prose.test(label) || AGENT_PROMPT.test(label)) return asProse(layout);
  const list = layout.lists?.find((candidate) => candidate.label.test(label));
  if (list) return readList(section, list, layout);
  if (isInProse && !ABOUT_FINDINGS.test(label)) return asProse(layout);
  if (countInLabel(label) === 0 || (text.trim() === '' && !COUNT.test(label))) return [];
  return [
    unparsed(
      rawOf(section),
      `togreen does not know the section "${label.slice(0, 80)}".`,
      countInLabel(label) ?? 0,
    ),
  ];
}

/** Returns the findings in a body's sections, and an unparsed entry for any text that the layout does not explain. */
export function readSections(body: string, layout: Layout): BodyEntry[] {
  const text = unquote(withUnixLines(body));
  if (layout.strayEntry && text.split(layout.strayEntry, MAX_ITEMS).length === MAX_ITEMS) {
    return [unparsed(body, 'This text has too many entries to take one by one.')];
  }
  const { root, isIntact } = outlineOf(text);
  const entries = [
    ...strayEntriesIn(root, layout),
    ...root.children.flatMap((section) => readSection(section, layout, false)),
  ];
  if (isIntact) return entries;
  return [...entries, unparsed(body, 'The collapsed sections do not pair up, so the text may be cut off.')];
}
