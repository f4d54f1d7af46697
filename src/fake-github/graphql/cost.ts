import {
  getNamedType,
  isInterfaceType,
  isObjectType,
  Kind,
  valueFromASTUntyped,
  type DocumentNode,
  type FieldNode,
  type GraphQLNamedType,
  type OperationDefinitionNode,
  type SelectionSetNode,
} from 'graphql';
import { schema } from './schema.js';

const MAX_PAGE = 100;
const MAX_NODES = 500_000;

export interface Estimate {
  points: number;
  errors: { type: string; message: string }[];
}

/** Prices an operation as GitHub does, before running it: as if every page were full. */
export function estimate(
  document: DocumentNode,
  operation: OperationDefinitionNode,
  variables: Record<string, unknown>,
): Estimate {
  const fragments = document.definitions.filter((definition) => definition.kind === Kind.FRAGMENT_DEFINITION);
  const errors: Estimate['errors'] = [];
  let fetches = 0;
  let nodes = 0;

  function fieldsOf(
    set: SelectionSetNode | undefined,
    type?: GraphQLNamedType | null,
  ): [FieldNode, typeof type][] {
    return (set?.selections ?? []).flatMap((selection) => {
      if (selection.kind === Kind.FIELD) return [[selection, type]];
      const fragment =
        selection.kind === Kind.INLINE_FRAGMENT
          ? selection
          : fragments.find(({ name }) => name.value === selection.name.value);
      const condition = fragment?.typeCondition?.name.value;
      return fieldsOf(fragment?.selectionSet, condition ? schema.getType(condition) : type);
    });
  }

  function pageSize(field: FieldNode): number {
    const name = field.name.value;
    const sizes = (field.arguments ?? [])
      .map((argument) => ({
        bound: argument.name.value,
        size: valueFromASTUntyped(argument.value, variables),
      }))
      .filter(({ bound, size }) => (bound === 'first' || bound === 'last') && typeof size === 'number');
    const { bound, size = 0 } = sizes[0] ?? {};
    if (sizes.length > 1) {
      const message = `Passing both \`first\` and \`last\` to paginate the \`${name}\` connection is not supported.`;
      errors.push({ type: 'INVALID_PAGINATION', message });
    } else if (Number(size) > MAX_PAGE) {
      const message = `Requesting ${Number(size)} records on the \`${name}\` connection exceeds the \`${String(bound)}\` limit of ${MAX_PAGE} records.`;
      errors.push({ type: 'EXCESSIVE_PAGINATION', message });
    } else if (
      !bound &&
      fieldsOf(field.selectionSet).some(([inner]) => /^(nodes|edges)$/.test(inner.name.value))
    ) {
      const message = `You must provide a \`first\` or \`last\` value to properly paginate the \`${name}\` connection.`;
      errors.push({ type: 'MISSING_PAGINATION_BOUNDARIES', message });
    }
    return Number(size);
  }

  function walk(
    set: SelectionSetNode | undefined,
    type: GraphQLNamedType | null | undefined,
    parents: number,
  ): void {
    for (const [field, owner] of fieldsOf(set, type)) {
      if (!field.selectionSet || !(isObjectType(owner) || isInterfaceType(owner))) continue;
      const fieldType = getNamedType(owner.getFields()[field.name.value]?.type);
      const isConnection = fieldType?.name.endsWith('Connection');
      const children = isConnection ? parents * pageSize(field) : parents;
      if (isConnection) {
        fetches += parents;
        nodes += children;
      }
      walk(field.selectionSet, fieldType, children);
    }
  }

  walk(operation.selectionSet, schema.getRootType(operation.operation), 1);
  if (nodes > MAX_NODES) {
    const message = `This query requests up to ${nodes.toLocaleString('en-US')} possible nodes which exceeds the maximum limit of 500,000.`;
    errors.push({ type: 'MAX_NODE_LIMIT_EXCEEDED', message });
  }
  return { points: Math.max(1, Math.round(fetches / 100)), errors };
}
