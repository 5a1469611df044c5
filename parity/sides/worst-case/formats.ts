// The two float types, with their values held in doubles.

const double = new Float64Array(1);
const words = new Int32Array(double.buffer);

/** A bit that depends on all of a number and a seed. */
export function hashBit(x: number, seed: number): boolean {
  double[0] = x;
  const mixed = Math.imul(words[0] ^ Math.imul(words[1] + seed, 0x9e3779b1), 0x85ebca6b);
  return Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35) < 0;
}

export function roundToEven(x: number): number {
  const nearest = Math.round(x);
  return nearest - x === 0.5 && nearest % 2 !== 0 ? nearest - 1 : nearest;
}

export class Format {
  readonly name: 'f32' | 'f16';
  readonly bias: number;
  readonly max: number;
  readonly smallestNormal: number;
  /** The distance between neighbours, by the exponent field of a double. */
  private readonly spacings: Float64Array;

  constructor(name: 'f32' | 'f16', fractionBits: number, bias: number) {
    this.name = name;
    this.bias = bias;
    this.max = (2 - 2 ** -fractionBits) * 2 ** bias;
    this.smallestNormal = 2 ** (1 - bias);
    this.spacings = Float64Array.from(
      { length: 2048 },
      (_, field) => 2 ** (Math.max(field - 1023, 1 - bias) - fractionBits),
    );
  }

  spacingAt(x: number): number {
    double[0] = x;
    return this.spacings[(words[1] >>> 20) & 0x7ff];
  }

  /** WGSL's ULP, which at a power of two is the gap below it. */
  ulp(x: number): number {
    return this.spacingAt(x * (1 - 2 ** -52));
  }

  /** Neither rounding has a largest exponent, so a result beyond `max` is an overflow. */
  neighbour(x: number, up: boolean): number {
    const spacing = this.spacingAt(x);
    const steps = x / spacing;
    return (up ? Math.ceil(steps) : Math.floor(steps)) * spacing;
  }

  nearest(x: number): number {
    const spacing = this.spacingAt(x);
    return roundToEven(x / spacing) * spacing;
  }
}

export const F32: Format = new Format('f32', 23, 127);
export const F16: Format = new Format('f16', 10, 15);
