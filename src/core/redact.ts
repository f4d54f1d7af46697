export const REDACTED = '[redacted]';

/** Shorter secrets are not redacted, because values such as `1` or `false` would match ordinary text. */
export const SHORTEST_SECRET = 6;

// Every pattern begins with a literal or at the start of a word, so each stretch of text is read once.
const TOKENS = [
  // Installation tokens are `ghs_APPID_JWT`, of no fixed length.
  /ghs_\d+_[\w-]{8,}(?:\.[\w-]+){0,2}/,
  /gh[pousr]_\w{16,}(?:[\w-]*\.[\w-]{8,}\.[\w-]+)?/,
  /github_pat_\w{20,}/,
  /glpat-[\w-]{20,}/,
  /npm_[A-Za-z0-9]{30,}/,
  /pypi-AgE[\w-]{20,}/,
  /(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b/,
  /(?:xox[a-z]|xapp)-[\w-]{10,}/,
  /hooks\.slack\.com\/(?:services|workflows|triggers)\/[\w/]{10,}/,
  /sk-(?:ant|proj|svcacct|admin|or)-[\w-]{16,}/,
  /(?:sk-|xai-|gsk_|hf_|[sr]k_live_)[A-Za-z0-9]{20,}/,
  /AIza[\w-]{30,}/,
  /ya29\.[\w-]{20,}/,
];
// A token also begins after `\n` in JSON, `%3A` in a URL, or a colour code.
const TOKEN_START = String.raw`(?:(?<![A-Za-z0-9])|(?<=\\[nrt]|%[0-9A-F]{2}|\dm))`;
const TOKEN = new RegExp(`${TOKEN_START}(?:${TOKENS.map(({ source }) => source).join('|')})`, 'g');
const JWT = /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g;

const KEY_LABEL = '[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----';
const KEY_BEGIN = new RegExp(`-----BEGIN ${KEY_LABEL}`);
const KEY_END = new RegExp(`-----END ${KEY_LABEL}`);
/** This matches the rest of a private key whose END line was cut off. */
const KEY_BODY = /^(?:(?:\s|\\[nr]){0,40}[A-Za-z0-9+/=]{16,4096}){0,200}/;

const URL_PASSWORD = /(:\/\/[^\s/:@]{0,256}:)(?![$<{*])[^\s/]{1,2048}(?=@)/g;
const URL_TOKEN = /(:\/\/)[\w-]{20,2048}(?=@)/g;
const URL_PARAMETER =
  /([?&](?:access_token|token|api_?key|client_secret|password|sig|x-amz-signature)=)[\w%.~+/=-]{8,}/gi;
const HEADER =
  /\b((?:authorization|x-api-key|private-token)["']?[ \t]{0,8}[:=][ \t]{0,8}["']?((?:bearer|basic|token) {1,8})?)([\w.~+/=-]{6,})/gi;

const SECRET_NAME =
  /(?:secret|token|passw(?:or)?d|passphrase|credentials?|(?:api|access|private|secret|signing|encryption)[_-]?key(?:_base)?|_auth|_pass|_pat)$/i;
const ASSIGNED = /(?<![\w-])([\w-]+)["']?([ \t]{0,8}[:=][ \t]{0,8})/g;
const VALUE = /^(?:"([^"\n]*)"|'([^'\n]*)'|["']?([^\s"'`]+))/;
const MAX_VALUE_LENGTH = 8192;
/** These values are not secrets: they are variables, masks or constants. */
const PLACEHOLDER = /^(?:[$<{[(*=>%]|(?:true|false|null|none|undefined|string)\b|\d{1,5}\W?$)/i;
const EXPRESSION = /^[A-Za-z_][\w.]*[([]|^(?:process|os|env|secrets|config|this|self)\./;
const CAMEL_CASE = /^[a-z]+\d{0,3}(?:[A-Z.][a-z]{2,}\d{0,3})+[;,)]*$/;

/** Replaces credentials with `[redacted]`, in time linear in the text. */
export function redact(text: string, knownSecrets: string[] = []): string {
  const unknown = knownSecrets
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length)
    .reduce((rest, secret) => rest.replaceAll(secret, REDACTED), text);
  return withoutAssignments(
    withoutPrivateKeys(unknown)
      .replace(TOKEN, REDACTED)
      .replace(JWT, REDACTED)
      .replace(URL_PASSWORD, `$1${REDACTED}`)
      .replace(URL_TOKEN, `$1${REDACTED}`)
      .replace(URL_PARAMETER, `$1${REDACTED}`)
      .replace(HEADER, (whole, name: string, scheme: string | undefined, value: string) =>
        scheme !== undefined || looksRandom(value) ? name + REDACTED : whole,
      ),
  );
}

export function beginsPrivateKey(line: string): boolean {
  return KEY_BEGIN.test(line);
}

function withoutPrivateKeys(text: string): string {
  return text
    .split(KEY_BEGIN)
    .map((part, index) => {
      if (index === 0) return part;
      const end = KEY_END.exec(part);
      return REDACTED + (end ? part.slice(end.index + end[0].length) : part.replace(KEY_BODY, ''));
    })
    .join('');
}

function withoutAssignments(text: string): string {
  let kept = '';
  let position = 0;
  for (const { 0: whole, 1: name = '', 2: operator = '', index } of text.matchAll(ASSIGNED)) {
    if (index < position || !SECRET_NAME.test(name)) continue;
    const start = index + whole.length;
    const [written = '', double, single, bare] =
      VALUE.exec(text.slice(start, start + MAX_VALUE_LENGTH)) ?? [];
    const value = double ?? single ?? bare ?? '';
    const isSecret = isSecretValue(name, operator, value, bare === undefined);
    // A long value is skipped even if it is no secret, so that it is not scanned again for each name inside it.
    if (!isSecret && written.length < 100) continue;
    const at = written.lastIndexOf(value);
    kept += text.slice(position, start);
    kept += isSecret ? written.slice(0, at) + REDACTED + written.slice(at + value.length) : written;
    position = start + written.length;
  }
  return kept + text.slice(position);
}

/** In `NAME=value` any value is a secret. Elsewhere it may be code, so it has to look like one. */
function isSecretValue(name: string, operator: string, value: string, quoted: boolean): boolean {
  if (value === '' || PLACEHOLDER.test(value) || (!quoted && EXPRESSION.test(value))) return false;
  const isVariable = name === name.toUpperCase();
  if (operator === '=' && (isVariable || /^[_-]/.test(name))) return true;
  return (quoted && (isVariable || /passw/i.test(name)) && !value.includes(' ')) || looksRandom(value);
}

function looksRandom(value: string): boolean {
  if (CAMEL_CASE.test(value)) return false;
  return value.length >= 7 && /\d/.test(value) && /[A-Za-z]/.test(value) && !/[\s(<]/.test(value);
}
