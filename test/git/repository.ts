import { afterAll, beforeAll } from '@jest/globals';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BareRepository } from '../../src/fake-github/model/git.js';
import { Clone } from '../../src/git/clone.js';

const AUTHOR = { name: 'Marta', email: 'marta@example.com', at: 0 };
const REF = { host: 'example.com', owner: 'fernworks', repo: 'seedbank', number: 1 };

/** A repository on disk, and togreen's clone of it. */
export function useRepository() {
  const place = {
    /** Commits to the repository, and fetches that into the clone. */
    async commit(files, parent, message = 'Change') {
      const sha = place.origin.commitFiles(parent, files, message, AUTHOR);
      await place.clone.fetch(sha);
      return sha;
    },
  };
  beforeAll(async () => {
    place.directory = mkdtempSync(join(tmpdir(), 'togreen-workspace-'));
    place.origin = new BareRepository(join(place.directory, 'origin.git'), 'main');
    place.clone = await Clone.open(place.directory, REF, { url: place.origin.path, token: 'unused' });
  });
  afterAll(() => rmSync(place.directory, { recursive: true, force: true }));
  return place;
}
