// Small changes to WGSL: an operator, a constant or a swizzle at a time.

import type { Snippet } from '../../src/wgsl/snippet.ts';

export interface Mutant {
  /** The change in its context, such as `vec3Add: return a «+ → -» b;`. Edits elsewhere leave it the same. */
  readonly id: string;
  /** The whole declaration, changed. */
  readonly code: string;
  /** Which of the declaration's tokens changes, and what it becomes. */
  readonly token: number;
  readonly change: string;
}

export const TOKEN =
  /0x[\da-f]*\.?[\da-f]*p[+-]?\d+f?|0x[\da-f]+[ui]?|\d+\.?\d*(?:e[+-]?\d+)?[fui]?|\w+|<<=?|>>=?|&&|\|\||\+\+|--|->|[-+*/%&|^<>=!]=?|\S/gi;

const SWAPS: Readonly<Record<string, readonly string[]>> = {
  '+': ['-'],
  '-': ['+'],
  '*': ['/'],
  '/': ['*'],
  '%': ['/'],
  '+=': ['-='],
  '-=': ['+='],
  '*=': ['/='],
  '/=': ['*='],
  '++': ['--'],
  '--': ['++'],
  '<': ['<=', '>='],
  '<=': ['<', '>'],
  '>': ['>=', '<='],
  '>=': ['>', '<'],
  '==': ['!='],
  '!=': ['=='],
  '&&': ['||'],
  '||': ['&&'],
  '&': ['|'],
  '|': ['&'],
  '^': ['|'],
  '&=': ['|='],
  '|=': ['&='],
  '^=': ['|='],
  '<<': ['>>'],
  '>>': ['<<'],
  '<<=': ['>>='],
  '>>=': ['<<='],
  '!': [''],
  '~': [''],
  abs: [''],
  min: ['max'],
  max: ['min'],
  any: ['all'],
  all: ['any'],
  floor: ['ceil'],
  ceil: ['floor'],
  true: ['false'],
  false: ['true'],
};

/** The characters on each side of a change that its id keeps. */
const CONTEXT = 32;

/** An integer moves by one. A float is doubled, or halved if it is huge, and a zero becomes one. */
function changeNumber(text: string): string {
  const hexFloat = /^(0x.*p)([+-]?\d+)(f?)$/i.exec(text);
  if (hexFloat)
    return `${hexFloat[1]}${Number(hexFloat[2]) + (Number(hexFloat[2]) > 100 ? -1 : 1)}${hexFloat[3]}`;
  const integer = /^(0x[\da-f]+|\d+)([ui]?)$/i.exec(text);
  if (integer) {
    const value = Math.abs(Number(integer[1]) - 1);
    return `${text.startsWith('0x') ? `0x${value.toString(16)}` : value}${integer[2]}`;
  }
  const value = parseFloat(text);
  const changed = String(value > 1e30 ? value / 2 : 2 * value || 1);
  return `${changed}${/[.e]/.test(changed) ? '' : '.0'}${text.endsWith('f') ? 'f' : ''}`;
}

/** The last component becomes its neighbour, as in a slip of the finger. */
function changeSwizzle(text: string): string {
  return text.slice(0, -1) + 'yxyzgrgb'['xyzwrgba'.indexOf(text.slice(-1))];
}

function changesOf(text: string, before: string, spaced: boolean): readonly string[] {
  if (/^\d/.test(text)) return [changeNumber(text)];
  if (before === '.' && /^([xyzw]{1,4}|[rgba]{1,4})$/.test(text)) return [changeSwizzle(text)];
  if (text === '-' && (before === 'return' || !/[\w)\]]$/.test(before))) return [''];
  // The brackets of a template have no spaces around them.
  if (/^[<>]+$/.test(text) && !spaced) return [];
  return Object.hasOwn(SWAPS, text) ? SWAPS[text] : [];
}

/** Every mutant of a function's body or a constant's value. Some do not compile. */
export function mutantsOf({ name, code }: Pick<Snippet, 'name' | 'code'>): Mutant[] {
  const body = code.search(/[{=]/);
  const tokens = [...code.matchAll(TOKEN)];
  const seen = new Map<string, number>();
  return tokens.flatMap(({ 0: text, index }, i) => {
    if (index <= body) return [];
    const head = code.slice(0, index);
    const tail = code.slice(index + text.length);
    return changesOf(text, tokens[i - 1][0], /\s$/.test(head) && /^\s/.test(tail)).map((change) => {
      const left = head.slice(head.lastIndexOf('\n') + 1).slice(-CONTEXT);
      const right = tail.slice(0, CONTEXT).split('\n')[0];
      const id = `${name}: ${left.trimStart()}«${text} → ${change}»${right.trimEnd()}`;
      const nth = (seen.get(id) ?? 0) + 1;
      seen.set(id, nth);
      return { id: nth > 1 ? `${id} #${nth}` : id, code: head + change + tail, token: i, change };
    });
  });
}
