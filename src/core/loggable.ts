import { redact, REDACTED } from './redact.js';

const MAX_DEPTH = 10;
const SECRET_FIELD = /(?:authorization|cookie|token|secret|password|(?:api|private)[_-]?key)$/i;

/**
 * Copies a value into plain JSON data with no credential in it. An error keeps only its type, message, code, stack and
 * causes, because an HTTP client's error also carries the request and its headers.
 */
export function loggable(value: unknown, secrets: string[], ancestors: unknown[] = []): unknown {
  if (typeof value === 'string') return redact(value, secrets);
  if (typeof value === 'bigint') return String(value);
  if (typeof value !== 'object' || value === null || value instanceof Date) return value;
  if (ancestors.includes(value) || ancestors.length >= MAX_DEPTH || ArrayBuffer.isView(value))
    return '[omitted]';

  const copy = (inner: unknown): unknown => loggable(inner, secrets, [...ancestors, value]);
  if (Array.isArray(value)) return value.map(copy);
  return Object.fromEntries(
    Object.entries(isError(value) ? fieldsOf(value) : value).map(([name, inner]) => [
      name,
      typeof inner === 'string' && SECRET_FIELD.test(name) ? REDACTED : copy(inner),
    ]),
  );
}

/** An error from workflow code comes from another JavaScript context, where `instanceof Error` is false. */
function isError(value: object): value is Error {
  return 'stack' in value && 'message' in value;
}

function fieldsOf(error: Error & { code?: unknown; status?: unknown; errors?: unknown }): object {
  const { name, message, code, status, stack, cause, errors } = error;
  return { type: name, message, code, status, stack, cause, errors };
}
