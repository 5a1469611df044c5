// One float to one field of a packed word, and back. NaN becomes 0.

/** The nearest of the codes 0 to `steps`, for `x` in [0, 1]. A tie goes up. */
export function toUnorm(x: number, steps: number): number {
  return (0.5 + steps * Math.min(Math.max(x, 0), 1)) | 0;
}

/** The nearest of the codes −`steps` to `steps`, for `x` in [−1, 1]. A tie goes up. */
export function toSnorm(x: number, steps: number): number {
  return Math.floor(0.5 + steps * Math.min(Math.max(x, -1), 1)) | 0;
}

/** Two's complement has one code below −`steps`, which also means −1. */
export function fromSnorm(code: number, steps: number): number {
  return Math.max(code, -steps) / steps;
}

/** The nearest float with a 5-bit exponent and no sign, ties to even, for `magnitude` in [0, 65536). */
export function toSmallFloat(magnitude: number, fractionBits: number): number {
  // Subnormals share the spacing of binade 0. A significand that rounds up carries into the exponent.
  const binade = 31 - Math.clz32((magnitude * 0x4000) | 1);
  const significand = (magnitude * (0x4000 << fractionBits)) / (1 << binade);
  // Adding 2^52 leaves no room for a fraction, so the sum rounds ties to even.
  return (binade << fractionBits) + ((significand + 2 ** 52 - 2 ** 52) | 0);
}
