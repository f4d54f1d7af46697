import { readFileSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import { Command } from 'commander';
import { addReadingFlags, addRunFlags, settingsFrom } from '../../src/cli/setting-flags.js';
import { operatorSchema, repositorySchema } from '../../src/config/schema.js';
import { resolveSettings } from '../../src/config/settings.js';
import { starterConfig } from '../../src/config/starter.js';
import { settingsIn } from '../../src/core/setting-kinds.js';
import { DEFAULT_SETTINGS, SETTINGS_TABLE, withDefaults } from '../../src/core/settings.js';
import { parse } from 'yaml';

const all = settingsIn(SETTINGS_TABLE).map((setting) => ({ ...setting, key: setting.path.join('.') }));
const nested = (path, value) => path.reduceRight((inner, key) => ({ [key]: inner }), value);

describe('docs/settings.md', () => {
  const manual = readFileSync(new URL('../../docs/settings.md', import.meta.url), 'utf8');
  const rowsUnder = (heading) =>
    [
      ...manual
        .split(/^## /m)
        .find((section) => section.startsWith(heading))
        .matchAll(/^\| `([\w.]+)` *\|([^|]*)\|(.*)$/gm),
    ].map(([, key, shown, rest]) => ({ key, shown: shown.replaceAll('`', '').trim(), text: shown + rest }));
  const shared = rowsUnder('Keys for either file');
  const operators = rowsUnder('Keys for the operator alone');
  const keysOf = (rows) => rows.map(({ key }) => key).sort();

  test('lists each setting once, under those who may set it', () => {
    expect(keysOf(shared)).toEqual(keysOf(all.filter(({ openTo }) => openTo !== 'operator')));
    expect(keysOf(operators)).toEqual(keysOf(all.filter(({ openTo }) => openTo === 'operator')));
  });

  const optionsOf = (form) => (form ? (form.options ?? optionsOf(form.other)) : []);

  test.each(all)('gives the default and the options of $key', (setting) => {
    const { shown, text } = [...shared, ...operators].find(({ key }) => key === setting.key);
    const read = operatorSchema.parse(nested(setting.path, parse(shown)));
    expect(setting.path.reduce((inner, key) => inner[key], read) ?? null).toEqual(setting.default);
    for (const option of optionsOf(setting.kind)) expect(text).toContain(`\`${option}\``);
  });
});

test.each(all.filter(({ openTo }) => openTo === 'operator'))('a repository cannot set $key', ({ path }) => {
  expect(repositorySchema.safeParse(nested(path, 'x')).error.message).toContain("Only the operator's");
});

test('each line of the starter file can be uncommented on its own', () => {
  const lines = starterConfig().match(/(?<=^# ).*/gm);
  expect(lines).toEqual(
    expect.arrayContaining(['maxRounds: 3', "protectedPaths: ['.github/**']", 'budget: { usd: 10 }']),
  );
  for (const text of lines) {
    const repository = { name: 'togreen.yml', text };
    expect(resolveSettings({ operator: null, repository, flags: {} })).toEqual(DEFAULT_SETTINGS);
  }
});

describe('flags', () => {
  const read = (add, line) =>
    settingsFrom(
      add(new Command().option('--detach')).exitOverride().parse(line.split(' '), { from: 'user' }).opts(),
    );

  test('each flag sets its setting', () => {
    const flags = read(
      addRunFlags,
      '--reviewers copilot,codex --optional-reviewers none --triage confirm --max-rounds 5 --merge squash --gate ' +
        '--poll 2s --agent codex --min-severity low --threads never --on-red-ci ask --verify a,b --verify c',
    );
    expect(resolveSettings({ operator: null, repository: null, flags })).toEqual({
      ...DEFAULT_SETTINGS,
      reviewers: ['copilot', 'codex'],
      triage: 'confirm',
      maxRounds: 5,
      merge: 'squash',
      gate: true,
      wait: { ...DEFAULT_SETTINGS.wait, poll: 2000 },
      agent: 'codex',
      minSeverity: 'low',
      threads: 'never',
      onRedCi: 'ask',
      verify: ['a,b', 'c'],
    });
  });

  test('a flag that is not given, or is no setting, sets nothing', () => {
    expect(read(addRunFlags, '--detach')).toEqual({});
  });

  test('a query takes only the flags that change its answer', () => {
    const flags = addReadingFlags(new Command()).options.map(({ long }) => long);
    expect(flags).toEqual(['--reviewers', '--optional-reviewers', '--triage', '--checks', '--ignore-checks']);
  });
});

describe('withDefaults', () => {
  test('fills in what is missing, also within a group, and keeps what is stored', () => {
    const stored = { rerunCi: false, protectedPaths: [], agent: { command: ['fix'] }, wait: { write: 0 } };
    expect(withDefaults(Object.freeze(stored))).toEqual({
      ...DEFAULT_SETTINGS,
      ...stored,
      wait: { ...DEFAULT_SETTINGS.wait, write: 0 },
    });
  });

  test('shares no list between two results', () => {
    withDefaults({}).protectedPaths.push('src/**');
    expect(withDefaults({}).protectedPaths).toEqual(['.github/**']);
  });
});
