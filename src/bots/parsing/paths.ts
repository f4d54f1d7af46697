/** Decodes the path in a link to a file. A path that is not properly encoded is returned as it is. */
export function decodedPath(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}
