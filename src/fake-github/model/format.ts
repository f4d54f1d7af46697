/** GitHub's times have whole seconds, so two events can share one. */
export function timestamp(at: number): string;
export function timestamp(at: number | null): string | null;
export function timestamp(at: number | null): string | null {
  return at === null ? null : new Date(at).toISOString().replace(/\.\d+Z$/, 'Z');
}

export function nodeId(prefix: string, id: number | string): string {
  return `${prefix}_${Buffer.from(String(id)).toString('base64url')}`;
}

export function appId(slug: string): number {
  return slug === 'github-actions' ? 15368 : Buffer.from(slug).reduce((sum, byte) => sum + byte, 100_000);
}
