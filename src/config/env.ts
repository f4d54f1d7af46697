/** Functions take the environment as an argument, so that one process can serve several homes and hosts. */
export type Env = Readonly<Record<string, string | undefined>>;

/** A blank variable counts as unset, because CI systems pass a missing secret as an empty string. */
export function variable(env: Env, name: string): string | undefined {
  const value = env[name]?.trim();
  return value === '' ? undefined : value;
}
