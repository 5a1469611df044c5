// Puts many mutants in one declaration, since compiling a kernel takes far longer than checking it. Each changed
// expression becomes a `select` on the uniform `_mutant`. These are the mutant schemata of Untch, Offutt and Harrold (1993).

import { closureOf, type Snippet } from '../../src/wgsl/snippet.ts';
import { type Mutant, TOKEN } from './mutants.ts';

const UPDATE = /^(\+\+|--|([-+*/%&|^]|<<|>>)=)$/;
const SEPARATOR = /^([,;{}]|if|while|return)$/;
const LOGICAL = /^(&&|\|\|)$/;
const EFFECT = /Barrier|atomic(?!Load)/;

/** The tokens from `start` up to `end` that hold a change: a number, a statement that updates, or else a whole operand. */
function spanAround(tokens: readonly string[], at: number): [start: number, end: number] {
  if (/^\d/.test(tokens[at])) return [at, at + 1];
  // Each copy of `&&` or `||` is a branch, and SwiftShader runs out of memory on a long series of those.
  const isWhole = LOGICAL.test(tokens[at]) || UPDATE.test(tokens[at]);
  const isEnd = (text: string): boolean =>
    text === '=' || SEPARATOR.test(text) || UPDATE.test(text) || (!isWhole && LOGICAL.test(text));
  const walk = (step: 1 | -1, opening: string, closing: string): number => {
    let i = at + step;
    for (let depth = 0; i > 0 && i < tokens.length; i += step) {
      if (opening.includes(tokens[i])) depth++;
      else if (closing.includes(tokens[i]) && depth-- === 0) break;
      else if (depth === 0 && isEnd(tokens[i])) break;
    }
    return i;
  };
  return [walk(-1, ')]', '([') + 1, walk(1, '([', ')]')];
}

const tokensOf = (code: string): string[] => code.match(TOKEN)!;

/** A `select` evaluates both its sides, so it must not repeat a call that does more than give a value. */
export function repeatsEffect({ code, dependencies }: Snippet, { token }: Mutant): boolean {
  const tokens = tokensOf(code);
  const span = tokens.slice(...spanAround(tokens, token));
  const called = closureOf(dependencies.filter(({ name }) => span.includes(name)));
  return [...span, ...called.filter(({ code }) => code.startsWith('fn')).map(({ code }) => code)].some(
    (text) => EFFECT.test(text),
  );
}

/**
 * The declaration that acts as each of the mutants while `_mutant` is its number, and otherwise as the original. It does
 * not compile if a change is to a constant expression, or to a type that `select` does not take.
 */
export function withSwitches(code: string, numbers: ReadonlyMap<Mutant, number>): string {
  const tokens = tokensOf(code);
  // Each token keeps the blank space before it.
  const original = code.match(new RegExp(`\\s*(?:${TOKEN.source})`, TOKEN.flags))!;
  const pieces = [...original];
  const spans = [...numbers].map(([mutant, number]) => ({
    ...mutant,
    number,
    span: spanAround(tokens, mutant.token),
  }));
  // Inner spans go first. Only one mutant acts at a time, so the other side of a `select` needs no switches.
  for (const { token, change, number, span } of spans.sort(
    (a, b) => a.span[1] - a.span[0] - (b.span[1] - b.span[0]),
  )) {
    const [start, end] = span;
    const sides = (texts: string[]): string[] =>
      [texts.slice(start, token), texts.slice(token + 1, end)].map((side) => side.join(''));
    // Without the brackets, a `<` on one side and a `>` on the other would make a template.
    const choose = (usual: string, changed: string): string =>
      ` select((${usual}), (${changed}), _mutant == ${number}u)`;
    const [left, right] = sides(original);
    let text = choose(pieces.slice(start, end).join(''), `${left} ${change} ${right}`);
    if (UPDATE.test(change)) {
      const [place, operand] = sides(pieces);
      const updated = (operator: string, by: string): string =>
        `${place} ${operator.slice(0, -1)} (${by || 1})`;
      text = `${place} =${choose(updated(tokens[token], operand), updated(change, right))}`;
    }
    pieces.fill('', start, end)[start] = text;
  }
  return pieces.join('');
}
