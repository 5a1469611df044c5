import { isReference, type Token, tokenize } from '../core/tokens.ts';

/** The tokens that may refer to a module-scope declaration with one of the names. */
export function referencesTo(code: string, names: { has(name: string): boolean }): Token[] {
  let inStruct = false;
  return tokenize(code).filter(({ text }, i, tokens) => {
    inStruct = text === 'struct' || (inStruct && text !== '}');
    return names.has(text) && isReference(tokens, i, inStruct);
  });
}

/** The code with new names. A local that shadows an old name is renamed with it, so it shadows the new one. */
export function rename(code: string, names: ReadonlyMap<string, string>): string {
  let renamed = '';
  let copied = 0;
  for (const { text, start } of referencesTo(code, names)) {
    renamed += code.slice(copied, start) + names.get(text);
    copied = start + text.length;
  }
  return renamed + code.slice(copied);
}
