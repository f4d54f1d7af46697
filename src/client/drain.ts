import type { WithSettings } from './options.js';
import type { Session } from './session.js';

export type DrainOptions = WithSettings;
export type Draining = object;

export function drain(_session: Session, _repository: string, _options: DrainOptions): Promise<Draining> {
  return Promise.resolve({});
}
