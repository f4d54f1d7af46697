import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';

const SPEC = new URL('../../node_modules/@octokit/openapi/generated/api.github.com.json', import.meta.url);
const PROSE = new Set(['example', 'examples', 'discriminator']);

/** Checks REST traffic against GitHub's published description. Each check gives a list of problems. */
export function loadOpenApi() {
  const { paths, components } = JSON.parse(readFileSync(SPEC, 'utf8'));
  const ajv = new Ajv({
    strict: false,
    validateSchema: false,
    validateFormats: false,
    code: { optimize: false },
  });
  const validators = new Map();
  const added = new Set();

  const follow = (value) => {
    const [, , kind, name] = value?.$ref?.split('/') ?? [];
    return kind ? components[kind][name] : value;
  };

  /** Turns OpenAPI 3.0 into JSON Schema, and hands Ajv only the components that are reached. */
  function convert(schema) {
    if (Array.isArray(schema)) return schema.map(convert);
    if (typeof schema !== 'object' || schema === null) return schema;
    if (schema.$ref) {
      const name = schema.$ref.split('/').at(-1);
      if (!added.has(name)) {
        added.add(name);
        ajv.addSchema(convert(follow(schema)), name);
      }
      return { $ref: name };
    }
    const kept = Object.entries(schema).filter(([key]) => !PROSE.has(key) && key !== 'nullable');
    const converted = Object.fromEntries(kept.map(([key, value]) => [key, convert(value)]));
    return schema.nullable ? { anyOf: [{ type: 'null' }, converted] } : converted;
  }

  function check(described, value) {
    const schema = follow(described)?.content?.['application/json']?.schema;
    if (!schema || value === undefined) return [];
    if (!validators.has(schema)) validators.set(schema, ajv.compile(convert(schema)));
    const validate = validators.get(schema);
    return validate(value) ? [] : [ajv.errorsText(validate.errors)];
  }

  return (
    operation: string,
    request: { query: string[]; body: unknown },
    status: number,
    answer: unknown,
  ) => {
    const [method, path] = operation.split(' ');
    const described = paths[path]?.[method.toLowerCase()];
    if (!described) return [`${operation} is not described`];
    const parameters = (described.parameters ?? []).map((parameter) => follow(parameter).name);
    return [
      ...request.query
        .filter((name) => !parameters.includes(name))
        .map((name) => `unknown parameter ${name}`),
      ...check(described.requestBody, request.body),
      ...(described.responses[status]
        ? check(described.responses[status], answer)
        : [`undescribed status ${status}`]),
    ];
  };
}
