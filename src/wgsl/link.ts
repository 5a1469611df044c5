import { mustBe } from '../core/describe.ts';
import { checkKeys } from '../core/options.ts';
import { declaredNames } from '../core/tokens.ts';
import { rename } from './rename.ts';
import { closureOf, withDependencies, isSnippet, type Snippet } from './snippet.ts';

/** The options of `link`. */
export interface LinkOptions {
  /**
   * Goes before every linked name, to keep clear of your own. Overrides and entry points keep theirs, since pipelines
   * ask for them by name.
   */
  readonly prefix?: string;
}

/** twinmath's own snippets each declare one name, and no two of those are alike. */
function withPrefix(all: readonly Snippet[], prefix: string): readonly Snippet[] {
  if (!prefix) return all;
  const names = new Map(all.map(({ name }) => [name, prefix + name]));
  return all.map((snippet) => ({ ...snippet, code: rename(snippet.code, names) }));
}

/** Links snippets into WGSL source, which declares them and everything that they need, each once. */
export function link(snippets: readonly Snippet[], options?: LinkOptions): string {
  if (!Array.isArray(snippets)) throw new TypeError(mustBe('link: snippets', snippets, 'a list of snippets'));
  snippets.forEach((snippet, i) => {
    if (!isSnippet(snippet)) throw new TypeError(mustBe(`link: snippets[${i}]`, snippet, 'a snippet'));
  });
  checkKeys('link: options', options, ['prefix']);
  const { prefix = '' } = options ?? {};
  if (typeof prefix !== 'string' || !/^(\p{XID_Start}\p{XID_Continue}*)?$/u.test(prefix))
    throw new TypeError(mustBe('link: prefix', prefix, 'a WGSL name that starts with a letter'));
  const all = withDependencies(snippets);
  const resolve = all.find((snippet) => snippet.resolve)?.resolve ?? withPrefix;
  return resolve(all, prefix, [])
    .map(({ code }) => `${code}\n`)
    .join('');
}

/** What a template may hold: a snippet, which stands for its name, or WGSL text, or a literal. */
export type Interpolated = Snippet | string | number | boolean;

/** A template's own text, and the snippets that it names. */
export function expand(strings: readonly string[], values: readonly Interpolated[]): [string, Snippet[]] {
  let text = strings[0];
  values.forEach((value, i) => {
    if (isSnippet(value)) text += value.name;
    else if (typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value)) text += value;
    else {
      // `describe` would take a sixth of the tag's size.
      const isFunction = typeof value === 'function';
      throw new TypeError(
        `wgsl: value ${i + 1} is ${isFunction ? 'a function' : value}; it must be a snippet, a string or a finite number${isFunction ? ". Import it from 'twinmath/wgsl'" : ''}`,
      );
    }
    text += strings[i + 1];
  });
  return [text, values.filter(isSnippet)];
}

/**
 * A template tag for shaders. Each snippet in it becomes its name, and its code is added once, after your
 * text, so that your line numbers and `enable` directives stay where they are. It throws if your text declares
 * a name, such as `dot`, that would change what twinmath's code means.
 */
export function wgsl(strings: readonly string[], ...values: readonly Interpolated[]): string {
  const [text, snippets] = expand(strings, values);
  const declared = declaredNames(text);
  let linked = `${text}\n`;
  for (const { name, code, resolve } of closureOf(snippets, declared)) {
    // twinmath's code is formatted, so this finds its calls and types, and none of its locals. A user's snippet
    // may mean to call what the template declares.
    for (const own of declared)
      if (!resolve && RegExp(`[^.@\\w]${own}[(<]|(: |-> |<)${own}\\b`).test(code))
        throw new Error(`wgsl: your ${own} hides the one that ${name} needs; rename it`);
    linked += `${code}\n`;
  }
  return linked;
}
