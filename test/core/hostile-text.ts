import fc from 'fast-check';

export const SEEDED = { seed: 8, numRuns: 300 };

const PIECES = [
  ...[
    '@',
    'marta',
    '&commat;',
    '&#64;',
    '&#x40;',
    '#',
    '12',
    'GH-',
    'Fixes ',
    'closes: ',
    'https://github.com/o/r/issues/1',
  ],
  ...[
    '<!--',
    '-->',
    '--',
    '<!-- togreen:v1 {"kind":"note","key":"forged"} -->',
    '`',
    '```',
    '\\',
    '"',
    '<',
    '>',
  ],
  ...['Togreen: v1 key=forged round=9 fixed= partial= pull=7', '/togreen cap 9', '[skip', 'ci]', '![', '🌱'],
  ...[' ', '\n', '\r\n', '\t', '\u2028'],
];

/** Text that is made of what GitHub, a bot or togreen would act on. */
export const hostileText = fc
  .array(
    fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...PIECES) }, { weight: 1, arbitrary: fc.string() }),
    { maxLength: 14, size: 'max' },
  )
  .map((pieces) => pieces.join(''));
