// WGSL's built-in functions that pack several numbers into a word, and those that read them back.

import type { Formulas } from './arithmetic.ts';

/** How many more bits an f32's fraction has than a half float's. */
const EXTRA_BITS = 13;
/** The difference between the biases of their exponents, in place in an f32. */
const REBIAS = (127 - 15) * 2 ** 23;
const HALF_INFINITY = 0x7c00;
const SMALLEST_NORMAL_HALF = 2 ** -14;
/** Below that, half floats are the multiples of this. */
const HALF_STEP = 2 ** -24;

/** The code of the nearest half float, with ties to even. WGSL leaves open what one that is too large gives. */
function halfOf<T>(f: Formulas<T>, x: T): T {
  const u = f.in('u32');
  const size = f.share(f.call('abs', x));
  const bits = u.share(u.bitsOf('f32', size));
  const justUnderHalf = 2 ** (EXTRA_BITS - 1) - 1;
  const rounded = u.op(
    u.op(bits, '-', REBIAS - justUnderHalf),
    '+',
    u.op(u.op(bits, '>>', EXTRA_BITS), '&', 1),
  );
  const normal = u.call('min', u.op(rounded, '>>', EXTRA_BITS), HALF_INFINITY);
  const subnormal = u.from('f32', f.call('round', f.op(size, '*', 1 / HALF_STEP)));
  const sign = u.op(u.op(u.bitsOf('f32', x), '>>', 16), '&', 0x8000);
  return u.op(u.choose(f.op(size, '<', SMALLEST_NORMAL_HALF), subnormal, normal), '|', sign);
}

function floatOf<T>(f: Formulas<T>, code: T): T {
  const u = f.in('u32');
  const size = u.share(u.op(code, '&', 0x7fff));
  const rebias = u.choose(u.op(size, '<', HALF_INFINITY), REBIAS, 2 * REBIAS);
  const normal = u.op(u.op(size, '<<', EXTRA_BITS), '+', rebias);
  const subnormal = u.bitsOf('f32', f.op(f.from('u32', size), '*', HALF_STEP));
  const bits = u.choose(u.op(size, '<', SMALLEST_NORMAL_HALF / HALF_STEP), subnormal, normal);
  return f.bitsOf('u32', u.op(bits, '|', u.op(u.op(code, '&', 0x8000), '<<', 16)));
}

export function quantizeToF16<T>(f: Formulas<T>, x: T): T {
  return floatOf(f, f.share(halfOf(f, x)));
}

/** The equal parts of a word, from the lowest. They are signed if `f` is. */
function split<T>(f: Formulas<T>, word: T, count: number): T[] {
  const bits = 32 / count;
  return Array.from({ length: count }, (_, i) =>
    f.op(f.op(word, '<<', 32 - bits * (i + 1)), '>>', 32 - bits),
  );
}

function join<T>(u: Formulas<T>, parts: readonly T[]): T {
  const bits = 32 / parts.length;
  return parts
    .map((part, i) => u.op(u.op(part, '&', 2 ** bits - 1), '<<', bits * i))
    .reduce((word, part) => u.op(word, '|', part));
}

/** The result, or undefined if the function is not one of these. */
export function onPacked<T>(
  any: Formulas<T>,
  name: string,
  [a, b]: readonly (readonly T[])[],
): T[] | undefined {
  const [, verb, parts, format] = /^(pack|unpack|dot)([24])(?:x\d*)?(\w+)$/.exec(name) ?? [];
  if (!verb) return undefined;
  const isSigned = /^(snorm|I8)/.test(format);
  const [f, u, whole] = [any.in('f32'), any.in('u32'), any.in(isSigned ? 'i32' : 'u32')];
  const count = Number(parts);
  const largest = 2 ** (32 / count - Number(isSigned)) - 1;
  if (verb === 'dot') return [whole.dot(split(whole, a[0], count), split(whole, b[0], count))];
  if (verb === 'unpack') {
    return split(whole, a[0], count).map((code) => {
      if (format === 'float') return floatOf(f, f.share(code));
      return format.endsWith('norm')
        ? f.call('max', f.op(f.from(whole.scalar, code), '/', largest), -1)
        : code;
    });
  }
  const codes = a.map((x) => {
    if (format === 'float') return halfOf(f, x);
    if (format.endsWith('Clamp')) return whole.clamp(x, isSigned ? -largest - 1 : 0, largest);
    if (!format.endsWith('norm')) return x;
    // The specification rounds a tie up, but GPUs round it to even.
    return whole.from('f32', f.call('round', f.op(f.clamp(x, isSigned ? -1 : 0, 1), '*', largest)));
  });
  return [join(u, codes)];
}
