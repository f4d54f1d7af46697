import { expect, test } from '@jest/globals';
import { redact } from '../../src/core/redact.js';

// Put together here, so that no secret scanner takes this file for a leak.
const random = (length) => 'a1B2c3D4e5'.repeat(10).slice(0, length);
const jwt = `eyJ${random(20)}.eyJ${random(30)}.${random(20)}-_x`;
const edge = (word) => `-----${word} RSA PRIVATE KEY-----`;

test.each([
  ...['ghp', 'gho', 'ghu', 'ghs', 'ghr', 'npm'].map((prefix) => `${prefix}_${random(36)}`),
  `ghs_12345_${jwt}`,
  `github_pat_${random(22)}_${random(59)}`,
  `AKIA${random(16).toUpperCase()}`,
  `xoxb-1-${random(24)}`,
  `sk-ant-api03-${random(40)}`,
  `sk-${random(48)}`,
  `AIza${random(35)}`,
  jwt,
  `${edge('BEGIN')}\n${random(64)}\nab==\n${edge('END')}`,
  `${edge('BEGIN')}\n${random(64)}\n${random(64)}`,
])('hides the credential %#', (secret) => {
  expect(redact(`got ${secret}, then`)).toBe('got [redacted], then');
});

test.each([
  ['https://x-access-token:p@ss@github.com/a', 'https://x-access-token:[redacted]@github.com/a'],
  [`https://${random(40)}@github.com`, 'https://[redacted]@github.com'],
  [`https://a.example/?sig=${random(20)}&b=1`, 'https://a.example/?sig=[redacted]&b=1'],
  ['AUTHORIZATION: basic dXNlcjpwYXNz', 'AUTHORIZATION: basic [redacted]'],
  [`{"authorization":"Bearer ${random(20)}"}`, '{"authorization":"Bearer [redacted]"}'],
  ['SECRET=value next', 'SECRET=[redacted] next'],
  ['export DB_PASSWORD="two words"', 'export DB_PASSWORD="[redacted]"'],
  ['AWS_SECRET_ACCESS_KEY=a/b+c', 'AWS_SECRET_ACCESS_KEY=[redacted]'],
  ['//registry.example/:_authToken=abc', '//registry.example/:_authToken=[redacted]'],
  ['login --password=swordfish', 'login --password=[redacted]'],
  [`"apiKey": "${random(12)}",`, '"apiKey": "[redacted]",'],
  [`"a\\nghp_${random(36)}"`, '"a\\n[redacted]"'],
  [`ARGS=${random(100)},TOKEN=abc`, `ARGS=${random(100)},TOKEN=[redacted]`],
])('hides the secret in context %#', (text, redacted) => {
  expect(redact(text)).toBe(redacted);
  expect(redact(redacted)).toBe(redacted);
});

test.each([
  'Fixed in 0123456789abcdef0123456789abcdef01234567',
  'const token = await getToken();',
  'const TOKEN = process.env.GITHUB_TOKEN;',
  'const secret = base64Secret;',
  'password: string;',
  'if (token === other) return { token: null };',
  'GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}',
  'TOKEN=$OTHER MAX_TOKENS=4096 NPM_TOKEN=***',
  'Authorization: `Bearer ${token}`',
  'SyntaxError: Unexpected token: punc',
  'ssh://git@github.com/a and http://localhost:3000/@scope',
  'task-runner-with-a-very-long-name-indeed npm_config_cache',
])('leaves %s', (text) => {
  expect(redact(text)).toBe(text);
});

test('hides known secrets literally, the longest first, and ignores trivial ones', () => {
  expect(redact('a (x+y)*z-1 and (x+y)*z', ['(x+y)*z', '(x+y)*z-1', '', 'a'])).toBe(
    'a [redacted] and [redacted]',
  );
});
