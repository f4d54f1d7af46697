import type { WithSettings } from './options.js';
import type { Session } from './session.js';

export type StackOptions = WithSettings;
export type Landing = object;

export function stack(
  _session: Session,
  _pull: string | undefined,
  _options: StackOptions,
): Promise<Landing> {
  return Promise.resolve({});
}
