import { schema as published } from '@octokit/graphql-schema';
import { buildClientSchema, type IntrospectionQuery } from 'graphql';

export const schema = buildClientSchema(published.json as IntrospectionQuery, { assumeValid: true });
