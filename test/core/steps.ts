import { expect } from '@jest/globals';

export function waitingFor(what: string) {
  return { kind: 'wait', state: 'waiting', summary: expect.stringContaining(what) };
}

export function needing(what: string) {
  return {
    kind: 'wait',
    state: 'needs_human',
    needs: expect.arrayContaining([expect.stringContaining(what)]),
  };
}
