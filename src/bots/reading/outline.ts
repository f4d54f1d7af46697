import { Parser } from 'htmlparser2';
import { maskCode } from './markdown.js';

/** A `<details>` block, or what follows a heading that counts findings. */
export interface Section {
  /** The markup of its summary or heading. */
  summary: string;
  /** The summary as plain text. */
  label: string;
  /** Everything after the summary. */
  text: string;
  /** The same without its children. */
  ownText: string;
  children: Section[];
  start: number;
  end: number;
}

export interface Outline {
  /** The whole text, as a section without a label. */
  root: Section;
  /** False when blocks do not pair up, as in a body that was cut off, or exceed the limits. */
  isIntact: boolean;
}

interface Opened extends Pick<Section, 'summary' | 'children' | 'start'> {
  kind: 'root' | 'details' | 'heading';
  textStart: number;
}

// Far beyond any real review. They bound recursion and the work spent on a hostile one.
const MAX_DEPTH = 12;
const MAX_TOKENS = 1500;
const MAX_LABEL = 2000;

const TAG = /<details\b[^<>]*>|<\/details>|<\/summary>/;
const COUNTING_HEADING =
  /^(?:#{1,6} |\*\*|<h\d>).{0,400}?\b(?:comment|issue|finding)s?(?:[a-z ]{0,40} \(\d+\)|: \d+)(?:\*\*|<\/h\d>)? *$/;
const TOKEN = new RegExp(`${TAG.source}|(${COUNTING_HEADING.source})`, 'gim');

function plainText(html: string): string {
  const markup = html.slice(0, MAX_LABEL);
  let text = '';
  if (/[<&]/.test(markup)) new Parser({ ontext: (part) => (text += part) }).end(markup);
  else text = markup;
  return text.replace(/\s+/g, ' ').trim();
}

function sectionOf(source: string, opened: Opened, textEnd: number, end: number): Section {
  const { kind, summary, children, start, textStart } = opened;
  const gapStarts = [textStart, ...children.map((child) => child.end)];
  return {
    summary,
    label: plainText(kind === 'heading' ? summary.replace(/^#+|\*\*/g, '') : summary),
    text: source.slice(textStart, textEnd),
    ownText: gapStarts.map((from, index) => source.slice(from, children[index]?.start ?? textEnd)).join(''),
    children,
    start,
    end,
  };
}

/** Finds the sections of a body. Tags inside code do not count. */
export function outlineOf(source: string): Outline {
  const parents: Opened[] = [];
  let current: Opened = { kind: 'root', summary: '', children: [], start: 0, textStart: 0 };
  let isIntact = true;
  let tokens = 0;

  const open = (kind: Opened['kind'], summary: string, start: number, textStart: number): void => {
    parents.push(current);
    current = { kind, summary, children: [], start, textStart };
  };
  /** Closes the innermost section if it is of this kind. */
  const close = (kind: Opened['kind'], textEnd: number, end = textEnd): boolean => {
    const parent = current.kind === kind ? parents.pop() : undefined;
    if (parent === undefined) return false;
    parent.children.push(sectionOf(source, current, textEnd, end));
    current = parent;
    return true;
  };

  for (const { 0: token, 1: heading, index } of maskCode(source).matchAll(TOKEN)) {
    const end = index + token.length;
    if (++tokens > MAX_TOKENS || parents.length > MAX_DEPTH) {
      isIntact = false;
      break;
    }
    if (heading !== undefined) {
      close('heading', index);
      open('heading', source.slice(index, end), index, end);
    } else if (!token.startsWith('</')) {
      open('details', '', index, end);
    } else if (token.toLowerCase() === '</details>') {
      close('heading', index);
      if (!close('details', index, end)) isIntact = false;
    } else if (current.kind === 'details' && current.summary === '' && current.children.length === 0) {
      current.summary = source.slice(current.textStart, index);
      current.textStart = end;
    } else {
      isIntact = false;
    }
  }
  while (parents.length > 0) {
    close('heading', source.length);
    if (close('details', source.length)) isIntact = false;
  }
  return { root: sectionOf(source, current, source.length, source.length), isIntact };
}
