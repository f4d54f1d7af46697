import type { Role } from './accounts.js';
import type { Files } from './git.js';
import type { IssueOptions } from './issue.js';

export interface RepoOptions {
  owner?: string;
  name?: string;
  files?: Files;
  defaultBranch?: string;
  isPrivate?: boolean;
  /** The default user has write access unless this says otherwise. Null takes it away. */
  collaborators?: Record<string, Role | null>;
  deleteBranchOnMerge?: boolean;
}

export interface PushOptions {
  files: Files;
  branch?: string;
  message?: string;
  author?: string;
  /** Replaces the branch's last commit. */
  force?: boolean;
  /** Where a new branch starts. */
  from?: string;
}

export interface PullOptions extends IssueOptions {
  branch?: string;
  base?: string;
  /** Files to commit to the branch first. Without them, an existing branch is used as it is. */
  files?: Files;
  message?: string;
  draft?: boolean;
  /** Puts the branch in the author's fork. */
  fork?: boolean;
}
