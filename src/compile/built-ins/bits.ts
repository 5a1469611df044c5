// WGSL's built-in functions on the bits of an integer.

import type { Formulas } from './arithmetic.ts';

function trailingZeros<T>(f: Formulas<T>, a: T): T {
  return f.call('countOneBits', f.op(f.op(a, '-', 1), '&', f.complement(a)));
}

/** The start of a field of bits and how many of the word's bits it leaves spare, once it is cut to fit the word. */
function fieldOf<T>(u: Formulas<T>, offset: T, count: T): { start: T; spare: T; isEmpty: T } {
  const start = u.share(u.call('min', offset, 32));
  const length = u.share(u.call('min', count, u.op(32, '-', start)));
  return { start, spare: u.share(u.op(32, '-', length)), isEmpty: u.op(length, '==', 0) };
}

/** One component of the result, or undefined if the function is not one of these. */
export function onBits<T>(f: Formulas<T>, name: string, [a, b, c, d]: readonly T[]): T | undefined {
  const u = f.in('u32');
  switch (name) {
    case 'countLeadingZeros':
      return f.op(32, '-', f.call('bitLength', a));
    case 'countTrailingZeros':
      return trailingZeros(f, a);
    case 'firstLeadingBit':
      return f.op(f.call('bitLength', f.scalar === 'i32' ? f.op(a, '^', f.op(a, '>>', 31)) : a), '-', 1);
    case 'firstTrailingBit':
      return f.choose(f.op(a, '==', 0), f.complement(f.value(0)), trailingZeros(f, a));
    case 'reverseBits': {
      // Neighbouring bits change places, then neighbouring pairs, and so on.
      const swap = (bits: T, mask: number, i: number): T =>
        u.share(
          u.op(u.op(u.op(bits, '&', mask), '<<', 1 << i), '|', u.op(u.op(bits, '>>', 1 << i), '&', mask)),
        );
      return f.bitsOf('u32', [0x55555555, 0x33333333, 0x0f0f0f0f, 0x00ff00ff, 0x0000ffff].reduce(swap, a));
    }
    case 'extractBits': {
      const { start, spare, isEmpty } = fieldOf(u, b, c);
      return f.choose(isEmpty, 0, f.op(f.op(a, '<<', u.op(spare, '-', start)), '>>', spare));
    }
    case 'insertBits': {
      const { start, spare, isEmpty } = fieldOf(u, c, d);
      const mask = u.share(u.choose(isEmpty, 0, u.op(u.op(0xffffffff, '>>', spare), '<<', start)));
      return f.op(f.op(f.op(b, '<<', start), '&', mask), '|', f.op(a, '&', f.complement(mask)));
    }
    default:
      return undefined;
  }
}
