import { mustBe } from '../core/describe.ts';
import { tokenize } from '../core/tokens.ts';
import { EVALUATOR } from '../layout/source/evaluator.ts';
import { expand, type Interpolated } from './link.ts';
import { originOf, type UserSnippet } from './origin.ts';
import { resolve } from './resolve.ts';
import { type FunctionSnippet, isSnippet, type Snippet } from './snippet.ts';

const countLines = (text: string): number => text.split('\n').length;

/**
 * Makes a snippet of your own WGSL, named after its first declaration; private helpers may follow it. Use it as a
 * template tag, or pass the text and the snippets that it refers to.
 *
 * A helper keeps its name, unless a built-in, your template or another linked snippet has that name too. It is then
 * renamed, as in `falloff_helper`, in its own snippet and in those that depend on it. A snippet's own name is never
 * changed for you. Linking throws if two different snippets have the same name, or if one hides a built-in that another
 * needs, which a prefix mends.
 */
export function defineSnippet(
  strings: TemplateStringsArray,
  ...values: readonly Interpolated[]
): FunctionSnippet;
export function defineSnippet(code: string, dependencies?: readonly Snippet[]): FunctionSnippet;
export function defineSnippet(
  source: TemplateStringsArray | string,
  ...rest: readonly unknown[]
): UserSnippet {
  if (typeof source !== 'string' && !Array.isArray(source))
    throw new TypeError(mustBe('defineSnippet: the code', source, 'a string of WGSL'));
  const [code, dependencies] =
    typeof source === 'string'
      ? // A byte order mark, which a file may start with, is not blank space to WGSL.
        [source.replace(/^\ufeff/, ''), (rest[0] ?? []) as Snippet[]]
      : expand(source, rest as Interpolated[]);
  if (!Array.isArray(dependencies) || !dependencies.every(isSnippet)) {
    throw new TypeError(
      mustBe(
        'defineSnippet: dependencies',
        dependencies,
        "a list of snippets, from 'twinmath/wgsl' or defineSnippet",
      ),
    );
  }
  const tokens = tokenize(code);
  const keyword = tokens.findIndex(({ text }) => /^(fn|struct|const|alias)$/.test(text));
  if (keyword < 0 || keyword + 1 === tokens.length) {
    throw new SyntaxError(
      'defineSnippet: the code declares nothing; it must hold a fn, struct, const or alias',
    );
  }
  const inline = typeof source !== 'string' && countLines(source.raw.join('')) === countLines(code);
  return {
    name: tokens[keyword + 1].text,
    code,
    dependencies,
    resolve,
    evaluator: EVALUATOR,
    origin: originOf(new Error(), inline),
  };
}
