// WGSL's numeric built-in functions and its matrix product, for any back end.

import type { Primitive } from '../../layout/types.ts';
import { type Arithmetic, BASIC, type Basic, Formulas } from './arithmetic.ts';
import { onBits } from './bits.ts';
import { onPacked, quantizeToF16 } from './packing.ts';

type Value<T> = readonly T[];

/** Built-ins that act on each component alone. */
function onComponents<T>(f: Formulas<T>, name: string, args: Value<T>): T {
  const [a, b, c] = args;
  if (name === 'abs' && f.scalar === 'u32') return a;
  if (BASIC.includes(name as Basic)) return f.call(name as Basic, ...args);
  switch (name) {
    case 'fract':
      return f.op(a, '-', f.call('floor', a));
    case 'inverseSqrt':
      return f.op(1, '/', f.call('sqrt', a));
    case 'clamp':
      return f.clamp(a, b, c);
    case 'saturate':
      return f.clamp(a, 0, 1);
    case 'sign':
      return f.choose(f.op(0, '<', a), 1, f.choose(f.op(a, '<', 0), -1, a));
    case 'step':
      return f.from('bool', f.op(a, '<=', b));
    case 'select':
      return f.choose(c, b, a);
    case 'fma':
      return f.op(f.op(a, '*', b), '+', c);
    case 'mix':
      return f.op(f.op(a, '*', f.op(1, '-', c)), '+', f.op(b, '*', c));
    case 'smoothstep': {
      const t = f.share(f.clamp(f.op(f.op(c, '-', a), '/', f.op(b, '-', a)), 0, 1));
      return f.op(f.op(t, '*', t), '*', f.op(3, '-', f.op(2, '*', t)));
    }
    case 'degrees':
      return f.op(a, '*', 180 / Math.PI);
    case 'radians':
      return f.op(a, '*', Math.PI / 180);
    case 'quantizeToF16':
      return quantizeToF16(f, a);
    default:
      return onBits(f, name, args)!;
  }
}

/** By minors down the first column. */
function determinant<T>(f: Formulas<T>, matrix: Value<T>): T {
  const size = Math.sqrt(matrix.length);
  if (size === 1) return matrix[0];
  const minorOf = (row: number): Value<T> => matrix.filter((_, i) => i >= size && i % size !== row);
  return matrix
    .slice(0, size)
    .map((entry, row) => f.op(entry, '*', determinant(f, minorOf(row))))
    .reduce((sum, term, row) => f.op(sum, row % 2 ? '-' : '+', term));
}

function refract<T>(f: Formulas<T>, incident: Value<T>, normal: Value<T>, ratio: T): Value<T> {
  const cosine = f.share(f.dot(normal, incident));
  const k = f.share(
    f.op(1, '-', f.op(f.op(ratio, '*', ratio), '*', f.op(1, '-', f.op(cosine, '*', cosine)))),
  );
  const along = f.share(f.op(f.op(ratio, '*', cosine), '+', f.call('sqrt', k)));
  return f.arithmetic.select(
    f.op(k, '<', 0),
    incident.map(() => f.value(0)),
    incident.map((x, i) => f.op(f.op(ratio, '*', x), '-', f.op(along, '*', normal[i]))),
  );
}

/** The scalars of a built-in's result. `type` is that of the first argument. */
export function builtin<T>(
  arithmetic: Arithmetic<T>,
  name: string,
  { scalar, rows, columns }: Primitive,
  given: readonly Value<T>[],
): Value<T> {
  const f = new Formulas(arithmetic, scalar);
  const args = given.map((arg) => arg.map((x) => f.share(x)));
  const [a, b, c] = args;
  const length = (v: Value<T>): T => (v.length === 1 ? f.call('abs', v[0]) : f.call('sqrt', f.dot(v, v)));
  switch (name) {
    case 'all':
    case 'any':
      return [a.reduce((sofar, next) => f.op(sofar, name === 'all' ? '&' : '|', next))];
    case 'dot':
      return [f.dot(a, b)];
    case 'cross':
      return a.map((_, i) => {
        const [j, k] = [(i + 1) % 3, (i + 2) % 3];
        return f.op(f.op(a[j], '*', b[k]), '-', f.op(a[k], '*', b[j]));
      });
    case 'length':
      return [length(a)];
    case 'distance':
      return [length(a.map((x, i) => f.share(f.op(x, '-', b[i]))))];
    case 'normalize': {
      const size = f.share(length(a));
      return a.map((x) => f.op(x, '/', size));
    }
    case 'reflect': {
      const twice = f.share(f.op(f.dot(a, b), '*', 2));
      return a.map((x, i) => f.op(x, '-', f.op(twice, '*', b[i])));
    }
    case 'refract':
      return refract(f, a, b, c[0]);
    case 'faceForward':
      return arithmetic.select(
        f.op(f.dot(b, c), '<', 0),
        a,
        a.map((x) => f.negate(x)),
      );
    case 'transpose':
      return a.map((_, i) => a[(i % columns) * rows + Math.floor(i / columns)]);
    case 'determinant':
      return [determinant(f, a)];
    case 'modf': {
      const wholes = a.map((x) => f.share(f.call('trunc', x)));
      return [...a.map((x, i) => f.op(x, '-', wholes[i])), ...wholes];
    }
    case 'frexp': {
      const exponents = a.map((x) => f.share(f.call('exponentOf', x)));
      return [...a.map((x, i) => f.call('ldexp', x, f.in('i32').negate(exponents[i]))), ...exponents];
    }
  }
  if (name === 'select' && c.length === 1) return arithmetic.select(c[0], b, a);
  // A scalar argument is used for all the components.
  const componentAt = (i: number): T[] => args.map((arg) => arg[i] ?? arg[0]);
  return onPacked(f, name, args) ?? a.map((_, i) => onComponents(f, name, componentAt(i)));
}

/** `left * right` in linear algebra, where each column of `right` has `inner` scalars. */
export function product<T>(
  arithmetic: Arithmetic<T>,
  left: Value<T>,
  right: Value<T>,
  inner: number,
): Value<T> {
  const f = new Formulas(arithmetic, 'f32');
  const [a, b] = [left, right].map((value) => value.map((x) => f.share(x)));
  const rows = a.length / inner;
  return Array.from({ length: (rows * b.length) / inner }, (_, i) => {
    const row = a.filter((_entry, k) => k % rows === i % rows);
    const start = inner * Math.floor(i / rows);
    return f.dot(row, b.slice(start, start + inner));
  });
}
