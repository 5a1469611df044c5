import { expand, type Interpolated } from './link.ts';
import type { FunctionSnippet, Snippet } from './snippet.ts';
import { tokenize } from './tokens.ts';

/**
 * Makes a snippet of your own WGSL, named after its first declaration; private helpers may follow it.
 * Use it as a template tag, or pass the text and the snippets that it refers to.
 */
export function defineSnippet(
  strings: TemplateStringsArray,
  ...values: readonly Interpolated[]
): FunctionSnippet;
export function defineSnippet(code: string, dependencies?: readonly Snippet[]): FunctionSnippet;
export function defineSnippet(
  source: TemplateStringsArray | string,
  ...rest: readonly unknown[]
): FunctionSnippet {
  const [code, dependencies] =
    typeof source === 'string'
      ? [source, (rest[0] ?? []) as Snippet[]]
      : expand(source, rest as Interpolated[]);
  const tokens = tokenize(code);
  const keyword = tokens.findIndex(({ text }) => /^(fn|struct|const|alias)$/.test(text));
  if (keyword < 0 || keyword + 1 === tokens.length) {
    throw new SyntaxError(
      'defineSnippet: the code declares nothing; it must hold a fn, struct, const or alias',
    );
  }
  return { name: tokens[keyword + 1].text, code, dependencies };
}
