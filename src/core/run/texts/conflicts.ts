// What a person reads about a conflict that togreen leaves to them. The next step comes first, since a note may be cut.
import { listed } from '../../words.js';

export function choiceNote(base: string, choices: { path: string; sides: string }[]): string {
  const named = choices.map(({ path, sides }) => `${path} (${sides})`);
  return `Merge ${base} by hand and push, since only a person can choose a side of ${listed(named, 3)}.`;
}

export function lockfileNote(base: string, path: string, program: string, cause: string): string {
  return `Merge ${base} by hand, take its ${path}, have ${program} update that, and push. togreen could not: ${cause}`;
}
