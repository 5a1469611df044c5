// Just enough of WGSL's lexical grammar to find names and read headers. A game ships this; it does not
// ship a parser.

export interface Token {
  readonly text: string;
  readonly start: number;
}

export const LINE_BREAKS = /\r\n|[\n\v\f\r\u0085\u2028\u2029]/g;

/** Names, numbers and single punctuation marks, without blank space and comments. */
export function tokenize(source: string): Token[] {
  const pattern = /\/\*|\/\/[^\n\v\f\r\u0085\u2028\u2029]*|\p{XID_Continue}+|[^\s\u0085\u200e\u200f]/gu;
  const tokens: Token[] = [];
  for (let match = pattern.exec(source); match; match = pattern.exec(source)) {
    if (match[0] === '/*') pattern.lastIndex = endOfBlockComment(source, match.index);
    else if (!match[0].startsWith('//')) tokens.push({ text: match[0], start: match.index });
  }
  return tokens;
}

/** Block comments nest. */
function endOfBlockComment(source: string, start: number): number {
  const marks = /\/\*|\*\//g;
  marks.lastIndex = start;
  let depth = 0;
  for (let match = marks.exec(source); match; match = marks.exec(source)) {
    depth += match[0] === '/*' ? 1 : -1;
    if (depth === 0) return marks.lastIndex;
  }
  return source.length;
}

/** What comes before a word that has a meaning of its own, such as `linear` in `@interpolate(linear)`. */
const BEFORE_FIXED_WORD =
  /([.@]|(@ builtin \(|@ interpolate \(|\bdiagnostic \(|\benable|\brequires)( \w+ ,)*)$/;

/** Whether a name at index `i` may refer to a module-scope declaration: it is no member and no fixed word. */
export function isReference(tokens: readonly Token[], i: number, inStruct: boolean): boolean {
  const before = tokens.slice(Math.max(0, i - 9), i).map(({ text }) => text);
  return !BEFORE_FIXED_WORD.test(before.join(' ')) && !(inStruct && tokens[i + 1]?.text === ':');
}

/** The names that a source declares at module scope. It does without `tokenize`, to keep the `wgsl` tag small. */
export function declaredNames(source: string): string[] {
  let comments = 0;
  let braces = 0;
  let inLineComment = false;
  let outline = '';
  for (const part of source.split(/(\/[/*]|\*\/|[{}\n\r])/)) {
    if (inLineComment) inLineComment = !/[\n\r]/.test(part);
    else if (part === '/*') comments++;
    else if (comments) comments -= +(part === '*/');
    else if (part === '//') inLineComment = true;
    else if (part === '{') braces++;
    else if (braces) braces -= +(part === '}');
    else outline += ` ${part}`;
  }
  return [...outline.matchAll(/\b(fn|struct|alias|const|override|var)(\s*<[^>]*>|\s)\s*(\p{XIDC}+)/gu)].map(
    (match) => match[3],
  );
}
