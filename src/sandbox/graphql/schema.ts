import { schema as published } from '@octokit/graphql-schema';
import {
  buildClientSchema,
  GraphQLInt,
  GraphQLScalarType,
  isObjectType,
  type GraphQLSchema,
  type IntrospectionQuery,
} from 'graphql';

function build(): GraphQLSchema {
  const built = buildClientSchema(published.json as IntrospectionQuery, { assumeValid: true });
  // GitHub sends ids above 2^31 in fields of type Int, which graphql-js would refuse to do.
  const wideInt = new GraphQLScalarType({ name: 'Int' });
  for (const type of Object.values(built.getTypeMap()).filter(isObjectType)) {
    const id = type.getFields().databaseId;
    if (id?.type === GraphQLInt) id.type = wideInt;
  }
  return built;
}

export const schema = build();
