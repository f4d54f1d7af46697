import { test } from '@jest/globals';
import { findProgram } from '../../src/isolation/paths.js';

export const hasLfs = findProgram('git-lfs', process.env) !== null;

/** A test that needs the program `git-lfs`, which `.ci/run` installs. */
export const lfsTest = hasLfs ? test : test.skip;
