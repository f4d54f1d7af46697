import { maskFences, MAX_ITEMS, unquote, withUnixLines } from './markdown.js';
import { outlineOf, type Section } from './outline.js';
import { AGENT_PROMPT, shortfall, unread, type Entry } from './remarks.js';

/** How one bot lays out a body. A section that is neither a list nor prose is reported unread. */
export interface Layout {
  /** Labels of sections that hold no findings. Lists inside them are still read. */
  prose: RegExp;
  /** Labels of sections whose remarks look like findings and are none. */
  praise?: RegExp;
  lists?: List[];
  /** How an entry opens. Seen outside a list, it means that a label was missed. */
  strayEntry?: RegExp;
}

/** A kind of section whose label counts its entries. */
export interface List {
  label: RegExp;
  /** Whether a child section belongs to the list. Other children are judged by their own labels. */
  owns?(child: Section): boolean;
  /** `section` comes with only the children that the list owns. Null stands for an entry that has a thread. */
  read(section: Section): (Entry | null)[];
}

const COUNT = /\((\d+)\)|: (\d+)$|^(\d+) /;
const ABOUT_FINDINGS = /(?:^| )(?:comment|issue|finding)s?(?:$|[ :])/i;

function declaredBy(label: string): number | undefined {
  const match = COUNT.exec(label);
  return match ? Number(match[1] ?? match[2] ?? match[3]) : undefined;
}

const rawOf = ({ label, text }: Section): string => `${label}\n\n${text.trim()}`;

function readList(section: Section, list: List, layout: Layout): Entry[] {
  const isOwned = (child: Section): boolean => list.owns?.(child) ?? false;
  const entries = list.read({ ...section, children: section.children.filter(isOwned) });
  const atLeast = declaredBy(section.label) ?? (section.text.trim() === '' ? 0 : 1);
  return [
    ...entries.filter((entry) => entry !== null),
    ...shortfall(rawOf(section), atLeast, entries.length),
    ...section.children.flatMap((child) => (isOwned(child) ? [] : readSection(child, layout, false))),
  ];
}

function straysIn({ ownText }: Section, { strayEntry }: Layout): Entry[] {
  if (strayEntry === undefined || maskFences(ownText).search(strayEntry) === -1) return [];
  return [unread(ownText, 'This text looks like findings, but is in no section that togreen knows.')];
}

function readSection(section: Section, layout: Layout, isInProse: boolean): Entry[] {
  const { label, children, text } = section;
  const asProse = (rules: Layout): Entry[] => [
    ...straysIn(section, rules),
    ...children.flatMap((child) => readSection(child, rules, true)),
  ];
  if (layout.praise?.test(label)) return asProse({ ...layout, strayEntry: undefined });
  if (layout.prose.test(label) || AGENT_PROMPT.test(label)) return asProse(layout);
  const list = layout.lists?.find((candidate) => candidate.label.test(label));
  if (list) return readList(section, list, layout);
  if (isInProse && !ABOUT_FINDINGS.test(label)) return asProse(layout);
  if (declaredBy(label) === 0 || (text.trim() === '' && !COUNT.test(label))) return [];
  return [unread(rawOf(section), `togreen does not know the section "${label.slice(0, 80)}".`)];
}

/** The findings in a body's sections, and whatever could not be accounted for. */
export function readSections(body: string, layout: Layout): Entry[] {
  const text = unquote(withUnixLines(body));
  if (layout.strayEntry && text.split(layout.strayEntry, MAX_ITEMS).length === MAX_ITEMS) {
    return [unread(body, 'This text has too many entries to take one by one.')];
  }
  const { root, isIntact } = outlineOf(text);
  const entries = [
    ...straysIn(root, layout),
    ...root.children.flatMap((section) => readSection(section, layout, false)),
  ];
  if (isIntact) return entries;
  return [...entries, unread(body, 'The collapsed sections do not pair up, so the text may be cut off.')];
}
