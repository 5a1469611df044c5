/**
 * The IEEE 754 binary16 code nearest to `x`, ties to even. From 65,520 up it is infinity, and any NaN is
 * 0x7e00. The error is at most 2^-11 of `x`, or 2^-25 below 2^-14.
 */
export function floatToHalf(x: number): number {
  if (Number.isNaN(x)) return 0x7e00;
  const sign = x < 0 || Object.is(x, -0) ? 0x8000 : 0;
  const magnitude = Math.abs(x);
  if (magnitude >= 65520) return sign | 0x7c00;
  // Subnormals share the spacing of binade 0. A significand that rounds up carries into the exponent.
  const binade = 31 - Math.clz32((magnitude * 0x4000) | 1);
  const significand = (magnitude * 0x1000000) / (1 << binade);
  // Adding 2^52 leaves no room for a fraction, so the sum rounds ties to even.
  return sign | ((binade << 10) + (significand + 2 ** 52 - 2 ** 52));
}

/** The exact value of the binary16 code in the low 16 bits of `code`. */
export function halfToFloat(code: number): number {
  const exponent = (code >> 10) & 31;
  const fraction = code & 0x3ff;
  const sign = code & 0x8000 ? -1 : 1;
  if (exponent === 31) return fraction === 0 ? sign * Infinity : NaN;
  return (sign * (exponent === 0 ? 2 * fraction : (fraction + 0x400) * (1 << exponent))) / 0x2000000;
}
