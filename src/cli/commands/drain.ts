import type { Command } from 'commander';
import type { Io } from '../io.js';

export function drain(_program: Command, _io: Io): void {}
