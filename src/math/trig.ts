/**
 * The sine of an angle in radians. The WGSL form is within 2.4e-7 for every finite angle, and its error is relative
 * for small ones. The built-in `sin` is far smaller, but promises only 2^-11, on [−π, π].
 */
export function scalarSin(angle: number): number {
  return Math.sin(angle);
}

/**
 * The cosine of an angle in radians. The WGSL form is within 2.4e-7 for every finite angle, like that of
 * {@link scalarSin}.
 */
export function scalarCos(angle: number): number {
  return Math.cos(angle);
}

/**
 * The tangent of an angle in radians. It is finite for every finite angle, since no float is an odd multiple of
 * π/2.
 */
export function scalarTan(angle: number): number {
  return Math.tan(angle);
}

/** Arcsine, in [−π/2, π/2]. An argument beyond ±1 is clamped, so rounding cannot give NaN. */
export function scalarAsin(x: number): number {
  return Math.asin(Math.min(Math.max(x, -1), 1));
}

/** Arccosine, in [0, π]. An argument beyond ±1 is clamped, so rounding cannot give NaN. */
export function scalarAcos(x: number): number {
  return Math.acos(Math.min(Math.max(x, -1), 1));
}

/** The arctangent of y / x: the angle of the point (x, y), in (−π, π]. The origin gives 0, and −0 counts as 0. */
export function scalarAtan2(y: number, x: number): number {
  // Adding zero clears the sign of a zero, which a GPU may lose.
  return Math.atan2(y + 0, x + 0);
}
