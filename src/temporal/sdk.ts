import { createRequire } from 'node:module';
import type * as Sdk from '@temporalio/client';

// The SDK is loaded with `require`, because `import` makes Node scan the whole CommonJS package for its exports first.
// That scan would take a quarter of the time of `togreen status`.
export const sdk = createRequire(import.meta.url)('@temporalio/client') as typeof Sdk;
