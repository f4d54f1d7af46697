import { GraphQLError, parse, validate, type DocumentNode } from 'graphql';
import { schema } from './schema.js';

const MOST_KEPT = 200;

export interface Reading {
  /** The parsed document, which is absent after a syntax error. */
  document?: DocumentNode;
  errors: readonly GraphQLError[];
}

/** Caches parsed documents, since validating one takes longer than running it and clients send the same few. */
export class Documents {
  private readonly readings = new Map<string, Reading>();

  read(query: string): Reading {
    const reading = this.readings.get(query) ?? parseAndValidate(query);
    if (this.readings.size >= MOST_KEPT) this.readings.clear();
    this.readings.set(query, reading);
    return reading;
  }
}

function parseAndValidate(query: string): Reading {
  try {
    const document = parse(query);
    return { document, errors: validate(schema, document) };
  } catch (error) {
    if (error instanceof GraphQLError) return { errors: [error] };
    throw error;
  }
}
