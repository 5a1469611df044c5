import { type Token, tokenize } from '../layout/tokens.ts';

export { type Token, tokenize };

/** Whether a name at index `i` may refer to a module-scope declaration: it is no member and no attribute. */
export function isReference(tokens: readonly Token[], i: number, inStruct: boolean): boolean {
  const before = tokens[i - 1]?.text;
  return before !== '.' && before !== '@' && !(inStruct && tokens[i + 1]?.text === ':');
}
