// Module hooks that load TypeScript as jest does: `./a.js` may mean `./a.ts`, and types are dropped unchecked.
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { transformFileSync } from '@swc/core';

export function resolve(specifier, context, next) {
  const isLocal = context.parentURL?.endsWith('.ts') && specifier.startsWith('.');
  const source = isLocal && new URL(specifier.replace(/\.js$/, '.ts'), context.parentURL);
  return next(source && existsSync(source) ? source.href : specifier, context);
}

export function load(url, context, next) {
  if (!url.endsWith('.ts')) return next(url, context);
  const { code } = transformFileSync(fileURLToPath(url), {
    jsc: { target: 'es2022', parser: { syntax: 'typescript' } },
  });
  return { format: 'module', source: code, shortCircuit: true };
}
