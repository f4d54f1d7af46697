import { withEnclosingLines, syntaxOf, type CodeLine } from './outline.js';

/** Enough of a language's syntax to tell from a few lines what other code can depend on. */
export interface Language {
  extensions: string[];
  /** Matches a line that declares something that other files can use. */
  exported: RegExp;
  /** `opener` matches the first line of an exported block, whose direct members are public if they match `member`. */
  containers: { opener: RegExp; member: RegExp }[];
  /** Matches the first line of a block whose declarations are local, even if they look exported. */
  local?: RegExp;
}

const ANY = /^[^\])}{]/;
const NOT_A_STATEMENT = String.raw`(?!(?:if|for|while|switch|catch|return|throw|await|else|super|new)\b)`;

const LANGUAGES: Language[] = [
  {
    extensions: ['ts', 'tsx', 'mts', 'cts', 'js', 'jsx', 'mjs', 'cjs', 'vue', 'svelte'],
    exported: /^(?:export\b|module\.exports\b|exports\.\w)/,
    containers: [
      { opener: /^export (?:declare |default |const )?(?:interface|type|enum|\{)/, member: ANY },
      { opener: /^module\.exports = \{/, member: ANY },
      {
        opener: /^export (?:default |abstract )*class\b/,
        member: new RegExp(
          `^${NOT_A_STATEMENT}(?:(?:public|protected|static|async|get|set|readonly|override|abstract) )*` +
            String.raw`[A-Za-z$][\w$]*\??(?:(?:<.*>)?\((?:.*\{.*|.*\): .*)?$|: .*;$| = )`,
        ),
      },
    ],
  },
  {
    extensions: ['py', 'pyi'],
    exported: /^(?:(?:async )?def (?:[A-Za-z]|__\w+__)|class [A-Za-z]|__all__\b)/,
    containers: [
      { opener: /^__all__\b/, member: ANY },
      { opener: /^class [A-Za-z]/, member: /^[A-Za-z]\w*: \S/ },
    ],
    local: /^(?:(?:async )?def |class _)/,
  },
  {
    extensions: ['go'],
    exported: /^(?:func (?:\([^)]*\) )?|type |var |const )[A-Z]/,
    containers: [
      { opener: /^(?:type [A-Z].* (?:struct|interface) \{|(?:const|var|type) \()/, member: /^[A-Z]/ },
    ],
    local: /^func /,
  },
  {
    extensions: ['rs'],
    exported: /^pub /,
    containers: [
      { opener: /^pub (?:enum|use) /, member: ANY },
      { opener: /^pub (?:unsafe )?trait /, member: /^(?:async |unsafe )*(?:fn|type|const) / },
    ],
  },
  {
    extensions: ['java', 'cs'],
    exported: /^(?:@\w+ )*(?:public|protected) /,
    containers: [{ opener: /^public (?:\w+ )*(?:interface|enum) /, member: ANY }],
  },
  {
    extensions: ['kt'],
    exported:
      /^(?:(?:public|protected|open|abstract|override|suspend|inline|data|sealed|enum|const) )*(?:fun|class|interface|object|typealias) /,
    containers: [{ opener: /^(?:public )?(?:interface|enum class) /, member: ANY }],
    local: /^(?:private|internal) |\bfun /,
  },
  {
    extensions: ['rb'],
    exported: /^(?:def (?!_)|class [A-Z]|module [A-Z]|attr_(?:reader|writer|accessor) )/,
    containers: [],
  },
];

const DECLARED_NAME =
  /^(?:[a-z]+(?:\([a-z]+\))? )*?(?:function\*?|class|interface|enum|struct|trait|record|object|type|impl(?:<.*?>)?(?: \S+ for)?|def|fun|fn|func(?: \([^)]*\))?|const(?! (?:enum|fn|val) )|let|var|val) (?:self\.)?([A-Za-z_]\w*)|^(?:module\.)?exports\.(\w+)|^([A-Z][A-Z\d_]+) ?[:=]/;

export function languageOf(path: string): Language | undefined {
  const extension = path.slice(path.lastIndexOf('.') + 1).toLowerCase();
  return LANGUAGES.find(({ extensions }) => extensions.includes(extension));
}

/** Whether the line declares an export, or a public member of one. */
export function isPublic(line: CodeLine, language: Language): boolean {
  const text = syntaxOf(line);
  const enclosing = withEnclosingLines(line).slice(1).map(syntaxOf);
  if (language.exported.test(text)) return !enclosing.some((outer) => language.local?.test(outer));
  return language.containers.some(
    ({ opener, member }) =>
      member.test(text) &&
      (member === ANY ? enclosing : enclosing.slice(0, 1)).some((outer) => opener.test(outer)),
  );
}

export function declaredName(line: CodeLine): string | undefined {
  const match = DECLARED_NAME.exec(syntaxOf(line));
  return match?.[1] ?? match?.[2] ?? match?.[3];
}
