/** The layouts that Copilot's review body went through in 2026, oldest first. */
export type Layout = 'A' | 'B' | 'C' | 'D' | 'E';

export interface CopilotFinding {
  path: string;
  line: number;
  startLine?: number;
  body: string;
  /** The text that the finding suggests in place of its lines. */
  suggestion?: string;
  /** A hidden finding appears only in the review's body, and gets no thread. */
  hidden?: boolean;
  severity?: 'high' | 'medium' | 'low';
}

export interface ReviewContent {
  title: string;
  fileCount: number;
  inline: (CopilotFinding & { url: string })[];
  hidden: (CopilotFinding & { excerpt: string | undefined })[];
}

export const REFUSALS = {
  error:
    'Copilot encountered an error and was unable to review this pull request. You can try again by re-requesting a review.',
  quota:
    'Copilot was unable to review this pull request because the user who requested the review has reached their quota limit.',
  'too-large':
    "Copilot wasn't able to review this pull request because it exceeds the maximum number of files (300).",
  'no-files': "Copilot wasn't able to review any files in this pull request.",
} as const;

const ICONS = 'https://github.githubassets.com/static/images/icons/copilot-code-review';

export function inlineBody({ body, suggestion }: CopilotFinding): string {
  if (suggestion === undefined) return body;
  return `${body}\n\`\`\`suggestion\n${suggestion.replace(/[^\n]$/, '$&\n')}\`\`\``;
}

export function reviewBody(layout: Layout, content: ReviewContent): string {
  const blocks = { A: overview, B: overview, C: withDetails, D: withLinks, E: withLinks }[layout](
    content,
    layout,
  );
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

type Blocks = (string | false)[];

function overview({ title, fileCount, inline, hidden }: ReviewContent, layout: Layout): Blocks {
  const generated = inline.length === 0 ? 'no new comments' : count(inline.length, 'comment');
  const label = layout === 'A' ? 'Comments suppressed due to low confidence' : 'Suppressed comments';
  return [
    '## Pull request overview',
    title,
    `Copilot reviewed ${fileCount} out of ${fileCount} changed files in this pull request and generated ${generated}.`,
    hidden.length > 0 && details(`${label} (${hidden.length})`, flatEntries(hidden)),
  ];
}

function withDetails(content: ReviewContent): Blocks {
  const { title, fileCount, inline, hidden } = content;
  const suppressed =
    hidden.length > 0 ? `### Suppressed comments (${hidden.length})\n\n${flatEntries(hidden)}\n\n` : '';
  const totals = `- **Files reviewed:** ${fileCount}/${fileCount} changed files\n- **Comments generated:** ${inline.length} new`;
  return [verdict(content), title, details('Review details', suppressed + totals)];
}

function withLinks(content: ReviewContent, layout: Layout): Blocks {
  const { title, inline, hidden } = content;
  const isD = layout === 'D';
  const link = (finding: ReviewContent['inline'][number]): string =>
    `- ${icon(finding)} [${titleOf(finding)}](${isD ? new URL(finding.url).hash : finding.url}) · New`;
  const entry = (finding: CopilotFinding): string =>
    details(
      `${icon(finding)} ${titleOf(finding)}`,
      `\`${finding.path.replaceAll('/', '/\u200b')}:${finding.line}\`\n\n${finding.body}`,
    );
  const open = isD ? `Open (${inline.length})` : count(inline.length, 'open issue');
  const missed = isD
    ? `Previously missed (${hidden.length})`
    : count(hidden.length, 'previously missed issue');
  const entries = ["In code that hasn't changed since last review", ...hidden.map(entry)].join('\n\n');
  return [
    '<!-- ccr-overview-v2 -->',
    isD && '## Copilot review overview',
    verdict(content),
    title,
    isD && `**Review effort:** Balanced  \n**Findings:** ${inline.length || 'None'}`,
    !isD && inline.length === 0 && '**No open issues** 🎉',
    inline.length > 0 && details(`<strong>${open}</strong>`, inline.map(link).join('\n'), ' open'),
    hidden.length > 0 && details(`<strong>${missed}</strong>`, entries),
    !isD && '🧠 **Review effort:** Balanced',
  ];
}

/** Copilot can show a green verdict even when the body lists findings that have no thread. */
function verdict({ inline }: ReviewContent): string {
  return inline.length > 0 ? '### 🟡 Changes recommended' : '### 🟢 Approval recommended';
}

function flatEntries(hidden: ReviewContent['hidden']): string {
  const entries = hidden.map(({ path, line, body, severity, excerpt }) => {
    const text = `**${path}:${line}**\n* ${severity === 'low' ? '[nitpick] ' : ''}${body}`;
    return excerpt ? `${text}\n\`\`\`\n${excerpt}\n\`\`\`` : text;
  });
  return entries.join('\n');
}

function details(summary: string, content: string, attributes = ''): string {
  return `<details${attributes}>\n<summary>${summary}</summary>\n\n${content}\n</details>`;
}

function icon({ severity = 'medium' }: CopilotFinding): string {
  const source = (theme: string): string =>
    `<source media="(prefers-color-scheme: ${theme})" srcset="${ICONS}/${severity}-v2-${theme}.svg">`;
  const alt = `${severity.charAt(0).toUpperCase()}${severity.slice(1)} severity`;
  const image = `<img src="${ICONS}/${severity}-v2-light.png" alt="${alt}" width="62" height="18" align="texttop">`;
  return `<picture>${source('dark')}${source('light')}${image}</picture>`;
}

function titleOf({ body }: CopilotFinding): string {
  const [sentence = ''] = body.split(/\.(?:\s|$)|\n/);
  return sentence.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}
