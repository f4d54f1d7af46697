import { createRequire } from 'node:module';
import type * as Sdk from '@temporalio/client';

// An `import` has Node scan all of this CommonJS package for its exports first, which costs `status` a quarter of its time.
export const sdk = createRequire(import.meta.url)('@temporalio/client') as typeof Sdk;
