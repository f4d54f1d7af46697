import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from '@jest/globals';
import { readWorkingConfig } from '../../src/config/settings.js';
import { DEFAULT_SETTINGS } from '../../src/core/settings.js';
import { readSettings } from '../../src/queries/settings.js';
import { useStandIn } from '../github/stand-in.js';
import { writeFiles } from '../support/files.js';

const standIn = useStandIn();
const scratch = mkdtempSync(join(tmpdir(), 'togreen-settings-'));
afterAll(() => rmSync(scratch, { recursive: true }));

const TEXT = '\uFEFF# Ours\r\nMaxRounds: 7\r\n';

describe.each(['togreen.yml', 'togreen.yaml', 'ToGreen.YML'])("the repository's %s", (name) => {
  test('is read from the default branch', async () => {
    const { ctx } = standIn.open({ files: { [`.github/${name}`]: TEXT } });
    const settings = await readSettings({ env: { TOGREEN_HOME: scratch } }, ctx, {});
    expect(settings).toEqual({ ...DEFAULT_SETTINGS, maxRounds: 7 });
  });

  test('is found in a clone', async () => {
    const root = mkdtempSync(join(scratch, 'clone-'));
    writeFiles(root, { [`.github/${name}`]: TEXT });
    expect(await readWorkingConfig(root)).toMatchObject({ name: join(root, '.github', name) });
  });
});
