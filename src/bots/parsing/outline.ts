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
  /** The text without that of the child sections. */
  ownText: string;
  children: Section[];
  start: number;
  end: number;
}

/** A body as a tree of sections. */
export interface Outline {
  /** The whole text, as a section without a label. */
  root: Section;
  /** This is false when tags do not pair up, as in a body that was cut off, or when the body exceeds the limits. */
  isIntact: boolean;
}

interface OpenSection extends Pick<Section, 'summary' | 'children' | 'start'> {
  kind: 'root' | 'details' | 'heading';
  textStart: number;
}

// These limits are far above any real review. They bound the recursion and the work that a hostile one can cause.
const MAX_DEPTH = 12;
const MAX_TOKENS = 1500;
const MAX_LABEL = 2000;

const TAG = /<details\b[^<>]*>|<\/details>|<\/summary>/;
/** This matches a tag in the middle of a sentence, and the end of a documentation comment in C#. */
const QUOTED_TAG = /(?<=[^\s>] )<\/?details>(?=[.,]| {1,20}[^\s<])|<\/summary>(?<=\/\/\/.{0,300})/g;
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

function sectionOf(source: string, opened: OpenSection, textEnd: number, end: number): Section {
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
  const masked = maskCode(source);
  const outline = outlineFrom(source, masked);
  if (outline.isIntact) return outline;
  // A bot can quote a tag without backticks. That explains the fault only if all other tags then pair up.
  const unquoted = masked.replace(QUOTED_TAG, (tag) => ' '.repeat(tag.length));
  const second = unquoted === masked ? outline : outlineFrom(source, unquoted);
  return second.isIntact ? second : outline;
}

/** Finds the sections by the tags that are left in `masked`, a copy of the source with its code blanked. */
export function outlineFrom(source: string, masked: string): Outline {
  const parents: OpenSection[] = [];
  let current: OpenSection = { kind: 'root', summary: '', children: [], start: 0, textStart: 0 };
  let isIntact = true;
  let tokens = 0;

  const open = (kind: OpenSection['kind'], summary: string, start: number, textStart: number): void => {
    parents.push(current);
    current = { kind, summary, children: [], start, textStart };
  };
  /** Closes the innermost section if it is of this kind. */
  const close = (kind: OpenSection['kind'], textEnd: number, end = textEnd): boolean => {
    const parent = current.kind === kind ? parents.pop() : undefined;
    if (parent === undefined) return false;
    parent.children.push(sectionOf(source, current, textEnd, end));
    current = parent;
    return true;
  };

  for (const { 0: token, 1: heading, index } of masked.matchAll(TOKEN)) {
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
