import { stringify } from 'yaml';
import { helpOf, isSetting, type Setting, settingsIn, type Table } from '../core/setting-kinds.js';
import { SETTINGS_TABLE } from '../core/settings.js';
import { formatDuration } from './duration.js';

const HEADER =
  '## togreen reads this file from the default branch. Each setting shows its default.\n' +
  '## To change one, remove the # before it.\n';

/** Returns the file that `togreen init` writes. It changes nothing until a line is uncommented. */
export function starterConfig(): string {
  const paragraphs = Object.entries<Setting | Table>(SETTINGS_TABLE)
    .filter(([, entry]) => isShown(entry))
    .map(([key, entry]) => `${commentOn(entry)}# ${key}: ${defaultOf(entry)}\n`);
  return [HEADER, ...paragraphs].join('\n');
}

function isShown(entry: Setting | Table): boolean {
  return settingsIn({ entry }).some(({ inStarter }) => inStarter);
}

function commentOn(entry: Setting | Table): string {
  if (isSetting(entry)) return `## ${helpOf(entry).replace(/^./, (first) => first.toUpperCase())}.\n`;
  return settingsIn(entry)
    .filter(({ inStarter }) => inStarter)
    .map((setting) => `## ${setting.path.join('.')}: ${helpOf(setting)}.\n`)
    .join('');
}

/** A group stays on one line, so that removing one `#` always leaves a valid file. */
function defaultOf(entry: Setting | Table): string {
  if (!isSetting(entry)) {
    const shown = Object.entries(entry).filter(([, member]) => isShown(member));
    return `{ ${shown.map(([key, member]) => `${key}: ${defaultOf(member)}`).join(', ')} }`;
  }
  if (entry.kind.type === 'duration' && typeof entry.default === 'number')
    return formatDuration(entry.default);
  return stringify(entry.default, {
    collectionStyle: 'flow',
    flowCollectionPadding: false,
    lineWidth: 0,
    // People copy the style of a list's items, and a glob that starts with * needs its quotes.
    defaultStringType: Array.isArray(entry.default) ? 'QUOTE_SINGLE' : 'PLAIN',
  }).trim();
}
