import MarkdownIt from 'markdown-it';

/** A review comment, split into its prose and its code. */
export interface CommentText {
  /** The prose has one paragraph on each line, with `CODE` in place of each piece of code. */
  prose: string;
  /** The content of each piece of inline code. */
  spans: string[];
  /** The language of each code block, or '' for none. */
  blocks: string[];
}

/** This character replaces code in the prose. It is not a letter, so no pattern for words can match it. */
export const CODE = '§';

const markdown = new MarkdownIt({ html: true });
type Token = ReturnType<typeof markdown.parse>[number];

/** A file name, a member, a call or a link that its author did not put in backticks. */
const BARE_CODE = /\w\.[a-z]\w|\w\((?!s\))|:\/\//;

export function splitCommentText(body: string): CommentText {
  const spans: string[] = [];
  const blocks: string[] = [];
  const paragraphs: string[] = [];
  for (const token of markdown.parse(body, {})) {
    if (token.type === 'fence' || token.type === 'code_block') blocks.push(token.info.trim());
    if (token.type === 'inline') paragraphs.push(proseOf(token, spans));
    if (token.type === 'html_block') {
      paragraphs.push(...markdown.parseInline(token.content, {}).map((inline) => proseOf(inline, spans)));
    }
  }
  const prose = paragraphs
    .join('\n')
    .replace(/ +/g, ' ')
    .replace(/^ /gm, '')
    .replace(/\S+/g, (word) => {
      if (!BARE_CODE.test(word)) return word;
      return /[.!?]$/.test(word) ? `${CODE}.` : CODE;
    });
  return { prose, spans, blocks };
}

function proseOf(inline: Token, spans: string[]): string {
  let prose = '';
  let inCodeTag = false;
  for (const { type, content } of inline.children ?? []) {
    if (type === 'html_inline' && /^<\/?(?:code|pre)\b/i.test(content)) inCodeTag = !content.startsWith('</');
    if (type === 'code_inline' || (type === 'text' && inCodeTag)) {
      spans.push(content);
      prose += CODE;
    } else if (type === 'text') prose += content;
    else if (type === 'softbreak' || type === 'hardbreak' || type === 'html_inline') prose += ' ';
  }
  return prose;
}
