import type { Command } from 'commander';
import type { Io } from '../io.js';

export function stack(_program: Command, _io: Io): void {}
