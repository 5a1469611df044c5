// The exponential, logarithmic and trigonometric functions, which Wasm lacks. Each brings its argument into a small
// range, as in Cody and Waite's "Software Manual for the Elementary Functions", and sums a Taylor series whose first
// omitted term is below f32's rounding. So all but `pow` are within a few ULP for any argument, which GPUs are not.

import type { Formulas } from '../built-ins/arithmetic.ts';
import type { Graph, Lanes } from './graph.ts';

const FRACTION_BITS = 23;
const BIAS = 127;
const SIGN = 0x80000000;
const SMALLEST_NORMAL = 2 ** (1 - BIAS);
const SQRT_HALF_BITS = 0x3f3504f3;
/** Adding one of these rounds to a whole number, which is then in the low bits of the sum. */
const [F32_ROUNDER, F64_ROUNDER] = [1.5 * 2 ** 23, 1.5 * 2 ** 52];
/** ln 2 in two parts. The first has so few bits that its product with an exponent is exact. */
const LN2_HIGH = 355 / 512;
const LN2_LOW = Math.LN2 - LN2_HIGH;
/** Past these, a power of two or of e is 0 or infinite in f32. */
const [EXP2_RANGE, EXP_RANGE] = [160, 110];
/** Past this, no f32 has a finite product with the power of two other than 0. */
const LDEXP_RANGE = 300;
/** Up to this, a constant whole exponent is multiplied out. */
const MOST_FACTORS = 16;
/** Past this, tanh is 1 in f32. */
const TANH_RANGE = 10;
/** Past this, x² + 1 is x² in f32. */
const LARGE = 2 ** 12;

const factorial = (n: number): number => (n < 2 ? 1 : n * factorial(n - 1));

export class Elementary {
  private readonly g: Graph;
  private readonly f: Formulas<Lanes>;
  private readonly i: Formulas<Lanes>;

  constructor(graph: Graph, floats: Formulas<Lanes>) {
    this.g = graph;
    this.f = floats;
    this.i = floats.in('i32');
  }

  /** The first `count` terms of a power series, by Horner's rule. */
  private series(x: Lanes, count: number, coefficient: (k: number) => number): Lanes {
    const { f } = this;
    let sum = f.value(coefficient(count - 1));
    for (let k = count - 2; k >= 0; k--) sum = f.op(f.op(sum, '*', x), '+', coefficient(k));
    return sum;
  }

  /** x + c₁x³ + c₂x⁵ + …, with x added last so that the rounding of the rest hardly counts. */
  private oddSeries(x: Lanes, count: number, coefficient: (k: number) => number): Lanes {
    const { f } = this;
    const square = f.op(x, '*', x);
    const rest = this.series(square, count - 1, (k) => coefficient(k + 1));
    return f.op(x, '+', f.op(f.op(x, '*', square), '*', rest));
  }

  /** `x`, negated where the top bit of `bits` is set. */
  private flip(x: Lanes, bits: Lanes): Lanes {
    return this.i.op(x, '^', this.i.op(bits, '&', SIGN));
  }

  /** x × 2^k for k within ±252, in two steps since the power alone may be out of range. */
  private scale(x: Lanes, k: Lanes): Lanes {
    const { f, i } = this;
    const half = i.op(k, '>>', 1);
    const powerOfTwo = (n: Lanes): Lanes => i.op(i.op(n, '+', BIAS), '<<', FRACTION_BITS);
    return f.op(f.op(x, '*', powerOfTwo(half)), '*', powerOfTwo(i.op(k, '-', half)));
  }

  ldexp(x: Lanes, exponent: Lanes): Lanes {
    const { i } = this;
    const k = i.clamp(exponent, -LDEXP_RANGE, LDEXP_RANGE);
    const half = i.op(k, '>>', 1);
    return this.scale(this.scale(x, half), i.op(k, '-', half));
  }

  /** A positive x as m × 2^e, where m is from the float with the bits `lowest` up to twice that. */
  private split(x: Lanes, lowest: number): { m: Lanes; e: Lanes } {
    const { f, i } = this;
    const isSubnormal = f.op(x, '<', SMALLEST_NORMAL);
    const bits = f.op(x, '*', f.choose(isSubnormal, 2 ** FRACTION_BITS, 1));
    const e = i.op(i.op(bits, '-', lowest), '>>', FRACTION_BITS);
    return {
      m: i.op(bits, '-', i.op(e, '<<', FRACTION_BITS)),
      e: i.op(e, '-', i.op(isSubnormal, '&', FRACTION_BITS)),
    };
  }

  exponentOf(x: Lanes): Lanes {
    const { f } = this;
    return f.choose(f.op(x, '==', 0), 0, this.split(f.call('abs', x), f.value(0.5).bits!).e);
  }

  /** e^r × 2^n, where n is the whole number nearest to `doublings`, and `rest` gives r for that n. */
  private exponential(doublings: Lanes, rest: (n: Lanes) => Lanes): Lanes {
    const { f, i } = this;
    const sum = f.op(doublings, '+', F32_ROUNDER);
    const power = this.series(rest(f.op(sum, '-', F32_ROUNDER)), 8, (k) => 1 / factorial(k));
    return this.scale(power, i.op(sum, '-', f.value(F32_ROUNDER)));
  }

  exp(given: Lanes): Lanes {
    const { f } = this;
    const x = f.clamp(given, -EXP_RANGE, EXP_RANGE);
    return this.exponential(f.op(x, '*', Math.LOG2E), (n) =>
      f.op(f.op(x, '-', f.op(n, '*', LN2_HIGH)), '-', f.op(n, '*', LN2_LOW)),
    );
  }

  exp2(given: Lanes): Lanes {
    const { f } = this;
    const x = f.clamp(given, -EXP2_RANGE, EXP2_RANGE);
    return this.exponential(x, (n) => f.op(f.op(x, '-', n), '*', Math.LN2));
  }

  /** What `join` makes of e and ln m, where x = m × 2^e with m near 1. That is 2 atanh((m − 1) / (m + 1)). */
  private logarithm(x: Lanes, join: (e: Lanes, logOfM: Lanes) => Lanes): Lanes {
    const { f, g } = this;
    const { m, e } = this.split(x, SQRT_HALF_BITS);
    const half = this.oddSeries(f.op(f.op(m, '-', 1), '/', f.op(m, '+', 1)), 5, (k) => 1 / (2 * k + 1));
    const isOrdinary = g.and(f.op(0, '<', x), f.op(x, '<', Infinity));
    const special = f.choose(f.op(x, '==', 0), -Infinity, f.choose(f.op(0, '<', x), Infinity, NaN));
    return f.choose(isOrdinary, join(f.from('i32', e), f.op(half, '+', half)), special);
  }

  log(x: Lanes): Lanes {
    const { f } = this;
    return this.logarithm(x, (e, rest) =>
      f.op(f.op(e, '*', LN2_HIGH), '+', f.op(f.op(e, '*', LN2_LOW), '+', rest)),
    );
  }

  log2(x: Lanes): Lanes {
    const { f } = this;
    return this.logarithm(x, (e, rest) => f.op(e, '+', f.op(rest, '*', Math.LOG2E)));
  }

  /** ln(1 + x), with what the sum lost put back. */
  private log1p(x: Lanes): Lanes {
    const { f } = this;
    const sum = f.op(x, '+', 1);
    const lost = f.op(f.op(x, '-', f.op(sum, '-', 1)), '/', sum);
    return f.op(this.log(sum), '+', f.choose(f.op(f.call('abs', x), '<', 1), lost, 0));
  }

  private wholePower(x: Lanes, n: number): Lanes {
    const { f } = this;
    if (n <= 0) return n === 0 ? f.value(1) : this.wholePower(f.op(1, '/', x), -n);
    const root = this.wholePower(x, n >> 1);
    return f.op(f.op(root, '*', root), '*', n % 2 ? x : 1);
  }

  /**
   * Its error grows with y × log₂ x, as WGSL allows. WGSL leaves a negative base open. With a whole exponent this gives
   * the product, since a Fresnel term's base is often just below 0, and with any other NaN.
   */
  pow(x: Lanes, y: Lanes): Lanes {
    const { f, g } = this;
    for (let n = -MOST_FACTORS; n <= MOST_FACTORS; n++) if (y === f.value(n)) return this.wholePower(x, n);
    const isWhole = (value: Lanes): Lanes => f.op(f.call('floor', value), '==', value);
    const size = this.exp2(f.op(y, '*', this.log2(f.call('abs', x))));
    const ofNegative = f.choose(isWhole(y), this.flip(size, g.not(isWhole(f.op(y, '*', 0.5)))), NaN);
    return f.choose(f.op(y, '==', 0), 1, f.choose(f.op(x, '<', 0), ofNegative, size));
  }

  /**
   * sin(x + quarters × π/2). The nearest multiple of π/2 is taken off in f64, which keeps the large arguments of hashes
   * and of clocks accurate.
   */
  private sine(x: Lanes, quarters: number): Lanes {
    const { f, g, i } = this;
    const [low, high] = [x, g.shuffle(x, x, [2, 3, 0, 1])].map((pair) => {
      const turns = g.op('f64x2.mul', g.op('f64x2.promote_low_f32x4', pair), g.double(2 / Math.PI));
      const whole = g.op('f64x2.nearest', turns);
      const rest = g.op('f64x2.mul', g.op('f64x2.sub', turns, whole), g.double(Math.PI / 2));
      return {
        rest: g.op('f32x4.demote_f64x2_zero', rest),
        bits: g.op('f64x2.add', whole, g.double(F64_ROUNDER)),
      };
    });
    const r = g.shuffle(low.rest, high.rest, [0, 1, 4, 5]);
    const quadrant = i.op(g.shuffle(low.bits, high.bits, [0, 2, 4, 6]), '+', quarters);
    const sin = this.oddSeries(r, 5, (k) => (-1) ** k / factorial(2 * k + 1));
    const cos = this.series(f.op(r, '*', r), 6, (k) => (-1) ** k / factorial(2 * k));
    // Lanes seldom agree on the quadrant, so this is no select, whose sides would be put behind tests.
    const isOdd = i.op(i.op(quadrant, '<<', 31), '>>', 31);
    return this.flip(g.or(g.and(cos, isOdd), g.and(sin, g.not(isOdd))), i.op(quadrant, '<<', 30));
  }

  sin(x: Lanes): Lanes {
    return this.sine(x, 0);
  }

  cos(x: Lanes): Lanes {
    return this.sine(x, 1);
  }

  tan(x: Lanes): Lanes {
    return this.f.op(this.sin(x), '/', this.cos(x));
  }

  atan2(y: Lanes, x: Lanes): Lanes {
    const { f, i } = this;
    const [across, up] = [f.call('abs', x), f.call('abs', y)];
    const isSteep = f.op(across, '<', up);
    const [small, large] = f.arithmetic.select(isSteep, [across, up], [up, across]);
    // The smallest float stands in for 0, which leaves the slope 0 at the origin.
    const slope = f.op(small, '/', f.call('max', large, 2 ** -149));
    const isPastEighth = f.op(Math.tan(Math.PI / 8), '<', slope);
    const t = f.choose(isPastEighth, f.op(f.op(slope, '-', 1), '/', f.op(slope, '+', 1)), slope);
    const inOctant = f.op(
      this.oddSeries(t, 9, (k) => (-1) ** k / (2 * k + 1)),
      '+',
      f.choose(isPastEighth, Math.PI / 4, 0),
    );
    const inQuadrant = f.choose(isSteep, f.op(Math.PI / 2, '-', inOctant), inOctant);
    return this.flip(f.choose(i.op(x, '<', 0), f.op(Math.PI, '-', inQuadrant), inQuadrant), y);
  }

  atan(x: Lanes): Lanes {
    return this.atan2(x, this.f.value(1));
  }

  /** √(1 − x²), without cancellation near ±1. */
  private otherSide(x: Lanes): Lanes {
    const { f } = this;
    return f.call('sqrt', f.op(f.op(1, '-', x), '*', f.op(1, '+', x)));
  }

  asin(x: Lanes): Lanes {
    return this.atan2(x, this.otherSide(x));
  }

  acos(x: Lanes): Lanes {
    return this.atan2(this.otherSide(x), x);
  }

  /** (e^|x| ± e^−|x|) / 2. It goes through e^(|x|/2), since the result is finite for longer than e^|x| is. */
  private halfOfSum(x: Lanes, sign: '+' | '-'): Lanes {
    const { f } = this;
    const root = this.exp(f.op(f.call('abs', x), '*', 0.5));
    const half = f.op(f.op(root, '*', 0.5), '*', root);
    return f.op(half, sign, f.op(0.25, '/', half));
  }

  sinh(x: Lanes): Lanes {
    const { f } = this;
    const nearZero = this.oddSeries(x, 6, (k) => 1 / factorial(2 * k + 1));
    return f.choose(f.op(f.call('abs', x), '<', 1), nearZero, this.flip(this.halfOfSum(x, '-'), x));
  }

  cosh(x: Lanes): Lanes {
    return this.halfOfSum(x, '+');
  }

  tanh(given: Lanes): Lanes {
    const x = this.f.clamp(given, -TANH_RANGE, TANH_RANGE);
    return this.f.op(this.sinh(x), '/', this.cosh(x));
  }

  /** ln(1 + excess), or ln 2x where x is so large that the formula for the excess could overflow. */
  private areaOf(x: Lanes, excess: Lanes): Lanes {
    const { f } = this;
    const isLarge = f.op(LARGE, '<', x);
    return f.op(this.log1p(f.choose(isLarge, f.op(x, '-', 1), excess)), '+', f.choose(isLarge, Math.LN2, 0));
  }

  asinh(given: Lanes): Lanes {
    const { f } = this;
    const x = f.call('abs', given);
    const square = f.op(x, '*', x);
    const excess = f.op(x, '+', f.op(square, '/', f.op(f.call('sqrt', f.op(square, '+', 1)), '+', 1)));
    return this.flip(this.areaOf(x, excess), given);
  }

  acosh(x: Lanes): Lanes {
    const { f } = this;
    const below = f.op(x, '-', 1);
    return this.areaOf(
      x,
      f.op(below, '+', f.op(f.call('sqrt', below), '*', f.call('sqrt', f.op(x, '+', 1)))),
    );
  }

  atanh(given: Lanes): Lanes {
    const { f } = this;
    const x = f.call('abs', given);
    return this.flip(f.op(this.log1p(f.op(f.op(x, '+', x), '/', f.op(1, '-', x))), '*', 0.5), given);
  }
}
