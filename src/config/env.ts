/** Always passed in, so that one process can serve several homes and hosts. */
export type Env = Readonly<Record<string, string | undefined>>;

/** A variable that is set but blank, as CI systems leave an unset secret, counts as unset. */
export function variable(env: Env, name: string): string | undefined {
  const value = env[name]?.trim();
  return value === '' ? undefined : value;
}
