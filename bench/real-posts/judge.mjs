// The definitions that docs/figures.md states. They share no code with the adapters, and use another Markdown parser.
import MarkdownIt from 'markdown-it';

const markdown = new MarkdownIt({ html: true });

/** Returns how many findings without a thread a review or comment says that it holds. */
export function declaredIn({ bot, body }) {
  const labels = [...body.matchAll(/<summary>([^<>\n]*\bcomments\b[^<>\n]*)\((\d+)\)<\/summary>/gi)];
  // CodeRabbit uses this label for praise.
  const counted = labels.filter(([, label]) => bot !== 'coderabbit' || !/additional/i.test(label));
  const overall = /## Overall Comments\n([^]*?)(?:\n\n|\n~~~)/.exec(body)?.[1] ?? '';
  return (
    counted.reduce((sum, [, , count]) => sum + Number(count), 0) +
    (body.match(/P\d Badge/g)?.length ?? 0) +
    Number(/View (\d+) additional findings/.exec(body)?.[1] ?? 0) +
    (overall.match(/^- /gm)?.length ?? 0)
  );
}

/** A title is markup if it has no word, holds more than text and code, or is only a label in italics. */
export function isMarkup(title) {
  const [{ children }] = markdown.parseInline(title, {});
  return (
    !/\p{L}/u.test(title) ||
    /^(?:[>|#]|\[!|!\[|https?:|<[a-z/!]|_[^_]+_(?: \||$))/.test(title) ||
    children.some(({ type, content }) => ['image', 'link_open'].includes(type) || isTag(type, content))
  );
}

/** Prose also writes types such as `List<T>` without backticks, and those are no tags. */
const isTag = (type, content) =>
  type === 'html_inline' && /^<(?:[/!]|[a-z]+ |(?:details|summary|su[bp]|b|br|p)>)/.test(content);

function linesOf(body) {
  const lines = body.split('\n').map((text) => ({ text, isCode: false }));
  for (const { type, map } of markdown.parse(body.replace(/^<.*/gm, ''), {})) {
    if (type === 'fence') for (const line of lines.slice(...map)) line.isCode = true;
  }
  return lines;
}

const shapeOf = (text) => text.replace(/\d+/g, '0').replace(/^[>\s]+|\s+$/g, '');

/** Returns the lines of prose that, numbers aside, are in the findings of five pull requests or more. */
export function stockLines(findings) {
  const pulls = new Map();
  for (const { body, post } of findings) {
    for (const { text, isCode } of linesOf(body)) {
      const shape = shapeOf(text);
      if (!isCode && shape !== '') pulls.set(shape, (pulls.get(shape) ?? new Set()).add(post.pr));
    }
  }
  return new Set([...pulls].filter(([, seenIn]) => seenIn.size >= 5).map(([shape]) => shape));
}

/** Returns a text's stock lines, its lines of tags or images, and its collapsed blocks that propose no change. */
export function boilerplateIn(body, stock) {
  const found = [];
  let block = [];
  let depth = 0;
  const isStock = ({ text, isCode }) =>
    !isCode && (stock.has(shapeOf(text)) || /^\s*(?:<.*>|\[?!\[.*\))\s*$/.test(text));
  for (const line of linesOf(body)) {
    block.push(line);
    if (!line.isCode) depth += line.text.split('<details').length - line.text.split('</details>').length;
    if (depth > 0) continue;
    const text = block.map((each) => each.text).join('\n');
    const proposesChange = /```(?:diff|suggestion)|<summary>.*(?:fix|suggest|propos|example)/i.test(text);
    found.push(...(block.length > 1 && !proposesChange ? block : block.filter(isStock)));
    block = [];
    depth = 0;
  }
  return [...found, ...block.filter(isStock)].map(({ text }) => text).join('\n');
}
