/** A line of code, with the line that encloses it. Indentation alone decides that, so it works in any language. */
export interface CodeLine {
  text: string;
  indent: number;
  parent: CodeLine | null;
}

const COMMENT = /^(?:\/\/|\/\*|\*(?:[\s/]|$)|#(?![[\w]))/;
const STRING = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`(?:[^`\\]|\\.)*`/g;

/** Patterns look at this much of a line, so that minified code cannot stall them. */
const MAX_PATTERN_INPUT = 400;

/**
 * Links each line of code to the line that encloses it, and skips blank lines and comments. `heading` is taken to
 * enclose any indented lines at the start.
 */
export function outline(lines: string[], heading = ''): CodeLine[] {
  const code: CodeLine[] = [];
  let previous: CodeLine | null = heading ? { text: heading, indent: 0, parent: null } : null;
  let isInBlockComment = false;
  for (const line of lines) {
    const text = line.trim();
    const isComment: boolean = isInBlockComment || COMMENT.test(text);
    isInBlockComment = (isInBlockComment || text.startsWith('/*')) && !text.includes('*/');
    if (text === '' || isComment) continue;
    const indent = line.length - line.trimStart().length;
    let parent: CodeLine | null = previous;
    while (parent && parent.indent >= indent) parent = parent.parent;
    const current: CodeLine = { text, indent, parent };
    code.push(current);
    // A brace on its own line, or the end of a parameter list, continues the declaration above it.
    const continues = text === '{' || /^\).*[{:]$/.test(text);
    const opener: CodeLine | undefined = continues ? lineAt(previous, indent) : undefined;
    previous = opener ? { ...opener, text: `${opener.text} ${text}`.slice(0, MAX_PATTERN_INPUT) } : current;
  }
  return code;
}

/** Returns the line and every line that encloses it, innermost first. */
export function withEnclosingLines(line: CodeLine): CodeLine[] {
  const lines: CodeLine[] = [];
  for (let next: CodeLine | null = line; next; next = next.parent) lines.push(next);
  return lines;
}

/** Returns the start of a line with its strings emptied, so that patterns match code and not quoted text. */
export function syntaxOf({ text }: CodeLine): string {
  return text.slice(0, MAX_PATTERN_INPUT).replace(STRING, '""');
}

function lineAt(line: CodeLine | null, indent: number): CodeLine | undefined {
  return line ? withEnclosingLines(line).find((candidate) => candidate.indent === indent) : undefined;
}
