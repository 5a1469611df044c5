// The built-ins that take floats one at a time, by the table "Accuracy of concrete floating point built-in
// functions" of the WGSL specification: https://www.w3.org/TR/WGSL/#concrete-float-accuracy

import { type Arithmetic, INVERSE_SQRT_ULPS } from './arithmetic.ts';
import { F16, roundToEven } from './formats.ts';
import type { Register } from './program.ts';
import { Rounder } from './rounder.ts';

type Elementary = (f: Arithmetic, ...args: Register[]) => Register;
type Exact = (x: number, y: number) => number;

/** The figures of the table, where the two types differ. */
const BOUNDS = {
  f32: { sine: 2 ** -11, asin: 6.81e-5, acos: 6.77e-5, atanUlps: 4096, expUlps: 3, log: 2 ** -21 },
  f16: { sine: 2 ** -7, asin: 3.91e-3, acos: 3.91e-3, atanUlps: 5, expUlps: 1, log: 2 ** -7 },
};
const LOG_ULPS = 3;
const TANH_ERROR = 1e-5;
/** The f32 that stands for π is a little larger, and counts as inside the range of the sine. */
const PI = Math.fround(Math.PI);

/** A built-in with an error bound. Where `bound` gives none, its accuracy is undefined. */
function bounded(
  exactly: Exact,
  bound: (f: Arithmetic, exact: number, x: number, y: number) => number | undefined,
): Elementary {
  return (f, ...args) =>
    f.apply(
      (x, y) => {
        const exact = exactly(x, y);
        const allowed = bound(f, exact, x, y);
        return allowed === undefined
          ? f.rounder.unbounded(exact)
          : f.rounder.stray(exact, allowed, f.rounder.errsUp(exact, exact + x));
      },
      ...args,
    );
}

/** A built-in whose accuracy is that of an expression, though a GPU may do better. */
function inherited(exactly: Exact, expression: Elementary): Elementary {
  return (f, ...args) => (f.takes('error') ? expression(f, ...args) : f.rounded(exactly, ...args));
}

/** "The worse of" an absolute error and an expression. */
function worseOf(exactly: Exact, error: (f: Arithmetic) => number, expression: Elementary): Elementary {
  const furthest = (x: number, a: number, b: number): number =>
    Math.abs(a - exactly(x, x)) > Math.abs(b - exactly(x, x)) ? a : b;
  return inherited(exactly, (f, x) => f.apply(furthest, x, bounded(exactly, error)(f, x), expression(f, x)));
}

function rounded(exactly: (x: number, y: number, z: number) => number): Elementary {
  return (f, ...args) => f.rounded(exactly, ...args);
}

const sineBound = (f: Arithmetic, _: number, x: number): number | undefined =>
  Math.abs(x) <= PI ? BOUNDS[f.format.name].sine : undefined;
const atanBound = (f: Arithmetic, exact: number): number =>
  f.rounder.ulps(exact, BOUNDS[f.format.name].atanUlps);
const expBound = (f: Arithmetic, exact: number, x: number): number =>
  f.rounder.ulps(exact, BOUNDS[f.format.name].expUlps + 2 * Math.abs(x));
const logBound = (f: Arithmetic, exact: number, x: number): number =>
  x >= 0.5 && x <= 2 ? BOUNDS[f.format.name].log : f.rounder.ulps(exact, LOG_ULPS);

function atan2Bound(f: Arithmetic, exact: number, y: number, x: number): number | undefined {
  const { smallestNormal } = f.format;
  const inRange = Math.min(Math.abs(x), Math.abs(y)) >= smallestNormal && Math.abs(x) * smallestNormal <= 1;
  return inRange ? atanBound(f, exact) : undefined;
}

const sin = bounded(Math.sin, sineBound);
const cos = bounded(Math.cos, sineBound);
const exp = bounded(Math.exp, expBound);
const exp2 = bounded((x) => 2 ** x, expBound);
const log = bounded(Math.log, logBound);
const log2 = bounded(Math.log2, logBound);
/** The `atan2` that `asin` and `acos` inherit from. It keeps its bound on the axes, since they are defined there. */
const angle = bounded(Math.atan2, atanBound);
const saturate = rounded((x) => Math.min(Math.max(x, 0), 1));

const half: Elementary = (f, x) => f.multiply(x, f.constant(0.5));
const otherSide: Elementary = (f, x) => f.sqrt(f.subtract(f.constant(1), f.multiply(x, x)));
const sinh: Elementary = (f, x) => half(f, f.subtract(exp(f, x), exp(f, f.negate(x))));
const cosh: Elementary = (f, x) => half(f, f.add(exp(f, x), exp(f, f.negate(x))));
const inverseHyperbolic = (f: Arithmetic, x: Register, one: number): Register =>
  log(f, f.add(x, f.sqrt(f.add(f.multiply(x, x), f.constant(one)))));

/** Where `low` exceeds `high`, a GPU may take the median of the three instead. */
function clamp(f: Arithmetic, ...args: Register[]): Register {
  const mayDiffer = f.program.gpu.backwards && f.takes('indeterminate');
  return f.rounded(
    (x, low, high) =>
      mayDiffer && low > high ? Math.min(Math.max(x, high), low) : Math.min(Math.max(x, low), high),
    ...args,
  );
}

/** A GPU may build the power of two as a float, so the exponent has limits even where the result is in range. */
function ldexp(f: Arithmetic, ...args: Register[]): Register {
  const { rounder, format } = f;
  const mayFlush = f.program.gpu.flush && f.takes('flush');
  return f.apply(
    (x, exponent) => {
      // The cap keeps a zero from being multiplied by infinity.
      const exact = x * 2 ** Math.min(exponent, 512);
      if (exponent > format.bias + 1) return rounder.unbounded(exact);
      return mayFlush && exponent + format.bias <= 0 ? 0 : rounder.round(exact);
    },
    ...args,
  );
}

/** Rounds a float to f16, as `quantizeToF16` and `pack2x16float` do. */
export function narrow(f: Arithmetic, a: Register): Register {
  const rounder = new Rounder(F16, f.program.gpu, (liberty) => f.takes(liberty));
  return f.apply((x) => rounder.round(x), a);
}

export const ELEMENTARY: ReadonlyMap<string, Elementary> = new Map(
  Object.entries<Elementary>({
    abs: (f, x) => f.pick('abs', x),
    acos: worseOf(
      Math.acos,
      (f) => BOUNDS[f.format.name].acos,
      (f, x) => angle(f, otherSide(f, x), x),
    ),
    acosh: inherited(Math.acosh, (f, x) => inverseHyperbolic(f, x, -1)),
    asin: worseOf(
      Math.asin,
      (f) => BOUNDS[f.format.name].asin,
      (f, x) => angle(f, x, otherSide(f, x)),
    ),
    asinh: inherited(Math.asinh, (f, x) => inverseHyperbolic(f, x, 1)),
    atan: bounded(Math.atan, atanBound),
    atan2: bounded(Math.atan2, atan2Bound),
    atanh: inherited(Math.atanh, (f, x) =>
      half(f, log(f, f.divide(f.add(f.constant(1), x), f.subtract(f.constant(1), x)))),
    ),
    ceil: rounded(Math.ceil),
    clamp,
    cos,
    cosh: inherited(Math.cosh, cosh),
    degrees: (f, x) => f.multiply(x, f.constant(180 / Math.PI)),
    exp,
    exp2,
    floor: rounded(Math.floor),
    fma: (f, x, y, z) => f.add(f.multiply(x, y), z),
    fract: (f, x) => f.subtract(x, f.rounded(Math.floor, x)),
    inverseSqrt: bounded(
      (x) => 1 / Math.sqrt(x),
      (f, exact) => f.rounder.ulps(exact, INVERSE_SQRT_ULPS),
    ),
    ldexp,
    log,
    log2,
    max: (f, x, y) => f.pick('max', x, y),
    min: (f, x, y) => f.pick('min', x, y),
    mix: (f, x, y, z) => f.add(f.multiply(x, f.subtract(f.constant(1), z)), f.multiply(y, z)),
    pow: inherited(Math.pow, (f, x, y) => exp2(f, f.multiply(y, log2(f, x)))),
    quantizeToF16: narrow,
    radians: (f, x) => f.multiply(x, f.constant(Math.PI / 180)),
    round: rounded(roundToEven),
    saturate,
    sign: rounded(Math.sign),
    sin,
    sinh: inherited(Math.sinh, sinh),
    smoothstep(f, low, high, x) {
      const t = saturate(f, f.divide(f.subtract(x, low), f.subtract(high, low)));
      return f.multiply(f.multiply(t, t), f.subtract(f.constant(3), f.multiply(f.constant(2), t)));
    },
    sqrt: (f, x) => f.sqrt(x),
    step: rounded((edge, x) => Number(edge <= x)),
    tan: inherited(Math.tan, (f, x) => f.divide(sin(f, x), cos(f, x))),
    tanh: worseOf(
      Math.tanh,
      () => TANH_ERROR,
      (f, x) => f.divide(sinh(f, x), cosh(f, x)),
    ),
    trunc: rounded(Math.trunc),
  }),
);
