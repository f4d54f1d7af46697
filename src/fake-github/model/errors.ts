/** A refusal that GitHub itself would give. REST sends the status; GraphQL derives an error type from it. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly errors?: unknown[],
  ) {
    super(message);
  }
}

/** A request that GitHub would answer and the stand-in cannot. It fails the whole request with 501. */
export class NotModelled extends ApiError {
  constructor(what: string) {
    super(501, `The GitHub stand-in does not model ${what}. Add it under src/fake-github.`);
  }
}

export function found<T>(value: T | null | undefined, message = 'Not Found'): T {
  if (value === undefined || value === null) throw new ApiError(404, message);
  return value;
}

export function invalid(resource: string, field: string, message: string): ApiError {
  return new ApiError(422, 'Validation Failed', [{ resource, code: 'custom', field, message }]);
}

export function checkBody(resource: string, body: string): string {
  if (body.length > 65_536) throw invalid(resource, 'body', 'Body is too long (maximum is 65536 characters)');
  return body;
}
