import type { Command } from 'commander';
import type { Io } from '../io.js';

export function mcp(_program: Command, _io: Io): void {}
