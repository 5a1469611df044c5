// Just enough of WGSL's lexical grammar to find names and read headers. A game ships this; it does not
// ship a parser.

export interface Token {
  readonly text: string;
  readonly start: number;
}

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

/** Whether a name at index `i` may refer to a module-scope declaration: it is no member and no attribute. */
export function isReference(tokens: readonly Token[], i: number, inStruct: boolean): boolean {
  const before = tokens[i - 1]?.text;
  return before !== '.' && before !== '@' && !(inStruct && tokens[i + 1]?.text === ':');
}
