/** A git diff of one existing file. Each line starts with a space, `-` or `+`. */
export function patchOf(path: string, lines: string[], heading = ''): string {
  const without = (sign: string) => lines.filter((line) => !line.startsWith(sign)).length;
  return [
    `diff --git a/${path} b/${path}`,
    'index 1111111..2222222 100644',
    `--- a/${path}`,
    `+++ b/${path}`,
    `@@ -10,${without('+')} +10,${without('-')} @@ ${heading}`,
    ...lines,
    '',
  ].join('\n');
}

export function renameOf(from: string, to: string): string {
  return `diff --git a/${from} b/${to}\nsimilarity index 100%\nrename from ${from}\nrename to ${to}\n`;
}
