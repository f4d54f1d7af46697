export interface ConnectOptions {
  /** In place of `process.env`. */
  env?: Readonly<Record<string, string | undefined>>;
  /** The clone in which `#12`, or no reference at all, is looked up. */
  cwd?: string;
  /** Gets a line for a person whenever something takes a while, or is worth knowing. */
  onProgress?: (line: string) => void;
}

export interface WithSettings {
  /** In the shape of the config file, and beating it: `{ maxRounds: 5, wait: { poll: '10s' } }`. */
  settings?: Record<string, unknown>;
}

/** A URL, `owner/repo#12`, `#12` or `12`. Undefined means the current branch's pull request. */
export type PullName = string | undefined;

export type Surroundings = Required<ConnectOptions>;
