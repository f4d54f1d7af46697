/**
 * One element of a workflow's branch or path filter. These filters are not globs: `?` and `+` repeat the character
 * before them. A pull request can supply any pattern, so matching never backtracks.
 */
interface Piece {
  accepts: (character: string) => boolean;
  repeat: '' | '?' | '+' | '*' | 'folders';
}

const PIECE = /\*\*\/|\*\*|\*|(\[[^\]]+\]|\\.|.)([?+]?)/gsu;

/** Builds a test for names. The last pattern that matches a name decides, and a leading `!` excludes it. */
export function filterMatcher(patterns: string[]): (name: string) => boolean {
  const rules = patterns.map((pattern) => {
    const negated = pattern.startsWith('!');
    return { negated, pieces: piecesOf(negated ? pattern.slice(1) : pattern) };
  });
  return (name) => rules.findLast(({ pieces }) => matches(pieces, Array.from(name)))?.negated === false;
}

function piecesOf(pattern: string): Piece[] {
  return Array.from(pattern.matchAll(PIECE), ([whole, atom, repeat]): Piece => {
    if (atom !== undefined)
      return { accepts: characterTest(atom), repeat: repeat === '?' || repeat === '+' ? repeat : '' };
    if (whole === '*') return { accepts: (character) => character !== '/', repeat: '*' };
    return { accepts: () => true, repeat: whole === '**' ? '*' : 'folders' };
  });
}

function characterTest(atom: string): Piece['accepts'] {
  if (atom.length > 2 && atom.startsWith('[')) {
    const ranges = Array.from(atom.slice(1, -1).matchAll(/(.)(?:-(.))?/gsu));
    return (character) => ranges.some(([, from = '', to = from]) => from <= character && character <= to);
  }
  const literal = atom.replace(/^\\(?=.)/s, '');
  return (character) => character === literal;
}

function matches(pieces: Piece[], name: string[]): boolean {
  // `reached[n]` tells whether the pieces so far can match the first n characters of the name.
  let reached = [true, ...name.map(() => false)];
  for (const { accepts, repeat } of pieces) {
    const mayBeEmpty = repeat !== '' && repeat !== '+';
    const mayGoOn = repeat !== '' && repeat !== '?';
    const before = reached;
    let consumed = false;
    reached = before.map((wasReached, position) => {
      const character = name[position - 1];
      consumed =
        character !== undefined &&
        (before[position - 1] === true || (mayGoOn && consumed)) &&
        accepts(character);
      return (mayBeEmpty && wasReached) || (consumed && (repeat !== 'folders' || character === '/'));
    });
    if (!reached.includes(true)) return false;
  }
  return reached.at(-1) === true;
}
