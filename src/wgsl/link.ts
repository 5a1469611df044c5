import { describe } from '../core/describe.ts';
import { closureOf, isSnippet, type Snippet } from './snippet.ts';
import { isReference, tokenize } from '../core/tokens.ts';

export interface LinkOptions {
  /** Goes before every linked name, to keep clear of your own. */
  readonly prefix?: string;
}

function withPrefix(code: string, names: ReadonlySet<string>, prefix: string): string {
  const tokens = tokenize(code);
  let renamed = '';
  let copied = 0;
  let inStruct = false;
  tokens.forEach(({ text, start }, i) => {
    inStruct = text === 'struct' || (inStruct && text !== '}');
    if (!names.has(text) || !isReference(tokens, i, inStruct)) return;
    renamed += code.slice(copied, start) + prefix;
    copied = start;
  });
  return renamed + code.slice(copied);
}

/** WGSL that declares the snippets and everything that they need, each once. */
export function link(snippets: readonly Snippet[], { prefix = '' }: LinkOptions = {}): string {
  snippets.forEach((snippet, i) => {
    if (!isSnippet(snippet))
      throw new TypeError(`link: snippets[${i}] is ${describe(snippet)}; it must be a snippet`);
  });
  if (!/^(\p{XID_Start}\p{XID_Continue}*)?$/u.test(prefix)) {
    throw new TypeError(
      `link: prefix is ${describe(prefix)}; it must be a WGSL name that starts with a letter`,
    );
  }
  const all = closureOf(snippets);
  const code = all.map((snippet) => `${snippet.code}\n`).join('');
  return prefix ? withPrefix(code, new Set(all.map((snippet) => snippet.name)), prefix) : code;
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
      const advice = typeof value === 'function' ? ". Import it from 'twinmath/wgsl', not 'twinmath'" : '';
      throw new TypeError(
        `wgsl: value ${i + 1} is ${describe(value)}; it must be a snippet, a string or a finite number${advice}`,
      );
    }
    text += strings[i + 1];
  });
  return [text, values.filter(isSnippet)];
}

/**
 * A template tag for shaders. Each snippet in it becomes its name, and its code is added once, after your
 * text, so that your line numbers and `enable` directives stay where they are.
 */
export function wgsl(strings: readonly string[], ...values: readonly Interpolated[]): string {
  const [text, snippets] = expand(strings, values);
  return `${text}\n${closureOf(snippets)
    .map((snippet) => snippet.code)
    .join('\n')}\n`;
}
