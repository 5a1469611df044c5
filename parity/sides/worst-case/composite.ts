// The built-ins that take or give whole vectors, matrices, structs or packed words of floats. Each is the
// expression that it inherits its accuracy from: https://www.w3.org/TR/WGSL/#concrete-float-accuracy

import { floatToHalf, halfToFloat } from '../../../src/math/index.ts';
import type { Arithmetic } from './arithmetic.ts';
import { narrow } from './elementary.ts';
import type { Register } from './program.ts';

type Value = readonly Register[];
type Composite = (f: Arithmetic, ...args: Value[]) => Value;

const UNPACK_ULPS = 3;

/** By Laplace's expansion along the first column. */
function determinantOf(f: Arithmetic, m: Value): Register {
  const size = Math.sqrt(m.length);
  if (size === 1) return m[0];
  const terms = m.slice(0, size).map((entry, row) => {
    const minor = m.slice(size).filter((_, i) => i % size !== row);
    return f.multiply(entry, determinantOf(f, minor));
  });
  return terms.reduce((sum, term, row) => f.add(sum, term, row % 2 ? -1 : 1));
}

/** The exponent that `frexp` gives. */
function exponentOf(x: number): number {
  if (x === 0 || !Number.isFinite(x)) return 0;
  const nearest = Math.round(Math.log2(Math.abs(x)));
  return Math.abs(x) < 2 ** nearest ? nearest : nearest + 1;
}

/** A GPU need not keep the squares in range, as one that scales by a power of two does. */
function lengthOf(f: Arithmetic, v: Value): Register {
  if (f.takes('squares')) return f.sqrt(f.dot(v, v));
  const size = f.program.compute((...parts) => 2 ** exponentOf(Math.hypot(...parts)), ...v);
  const scaled = v.map((x) => f.program.compute((value, by) => value / by, x, size));
  return f.rounded((value, by) => value * by, f.sqrt(f.dot(scaled, scaled)), size);
}

function joinFields(f: Arithmetic, codes: Value): Value {
  const bits = 32 / codes.length;
  const shifted = codes.map((code, i) => f.program.compute((x) => (x & (2 ** bits - 1)) << (bits * i), code));
  return [f.program.compute((a, b, c, d) => (a | b | c | d) >>> 0, ...shifted)];
}

function packNorm(steps: number, low: number): Composite {
  return (f, v) =>
    joinFields(
      f,
      v.map((x) => {
        const clamped = f.rounded((value) => Math.min(Math.max(value, low), 1), x);
        return f.rounded(Math.floor, f.add(f.constant(0.5), f.multiply(f.constant(steps), clamped)));
      }),
    );
}

function unpackNorm(bits: number, signed: boolean): Composite {
  const steps = 2 ** (signed ? bits - 1 : bits) - 1;
  return ({ program, rounder }, [word]) =>
    Array.from({ length: 32 / bits }, (_, i) =>
      program.compute((code) => {
        const top = code << (32 - bits * (i + 1));
        const exact = Math.max((signed ? top >> (32 - bits) : top >>> (32 - bits)) / steps, -1);
        return rounder.stray(exact, rounder.ulps(exact, UNPACK_ULPS), rounder.errsUp(exact, exact));
      }, word),
    );
}

export const COMPOSITE: ReadonlyMap<string, Composite> = new Map(
  Object.entries<Composite>({
    cross: (f, a, b) =>
      [1, 2, 0].map((i) => f.subtract(f.multiply(a[i], b[(i + 1) % 3]), f.multiply(a[(i + 1) % 3], b[i]))),
    // Its bound is "infinite ULP".
    determinant: (f, m) => [f.apply((x) => f.rounder.unbounded(x), determinantOf(f, m))],
    distance(f, a, b) {
      const offset = a.map((x, i) => f.subtract(x, b[i]));
      return [lengthOf(f, offset)];
    },
    dot: (f, a, b) => [f.dot(a, b)],
    faceForward(f, normal, incident, reference) {
      const facing = f.dot(incident, reference);
      return normal.map((x) => f.apply((value, sign) => (sign < 0 ? value : -value), x, facing));
    },
    frexp: (f, v) => [
      ...v.map((x) => f.rounded((value) => value / 2 ** exponentOf(value), x)),
      ...v.map((x) => f.apply(exponentOf, x)),
    ],
    length: (f, v) => [lengthOf(f, v)],
    modf: (f, v) => [
      ...v.map((x) => f.rounded((value) => value % 1, x)),
      ...v.map((x) => f.rounded(Math.trunc, x)),
    ],
    normalize(f, v) {
      const length = lengthOf(f, v);
      return v.map((x) => f.divide(x, length));
    },
    reflect(f, incident, normal) {
      const twice = f.multiply(f.constant(2), f.dot(incident, normal));
      return incident.map((x, i) => f.subtract(x, f.multiply(twice, normal[i])));
    },
    refract(f, incident, normal, [ratio]) {
      const cosine = f.dot(normal, incident);
      const sineSquared = f.subtract(f.constant(1), f.multiply(cosine, cosine));
      const k = f.subtract(f.constant(1), f.multiply(f.multiply(ratio, ratio), sineSquared));
      const along = f.add(f.multiply(ratio, cosine), f.sqrt(k));
      return incident.map((x, i) => {
        const bent = f.subtract(f.multiply(ratio, x), f.multiply(along, normal[i]));
        return f.apply((value, sign) => (sign < 0 ? 0 : value), bent, k);
      });
    },
    pack2x16float: (f, v) =>
      joinFields(
        f,
        v.map((x) => f.apply(floatToHalf, narrow(f, x))),
      ),
    pack2x16snorm: packNorm(32_767, -1),
    pack2x16unorm: packNorm(65_535, 0),
    pack4x8snorm: packNorm(127, -1),
    pack4x8unorm: packNorm(255, 0),
    unpack2x16float: (f, [word]) =>
      [0, 16].map((shift) => {
        const half = f.program.compute((code) => halfToFloat((code >>> shift) & 0xffff), word);
        return narrow(f, half);
      }),
    unpack2x16snorm: unpackNorm(16, true),
    unpack2x16unorm: unpackNorm(16, false),
    unpack4x8snorm: unpackNorm(8, true),
    unpack4x8unorm: unpackNorm(8, false),
  }),
);
