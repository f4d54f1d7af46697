import type { WithSettings } from './options.js';
import type { Session } from './session.js';

export type PublishOptions = WithSettings;
export type Published = object;

export function publish(_session: Session, _options: PublishOptions): Promise<Published> {
  return Promise.resolve({});
}
