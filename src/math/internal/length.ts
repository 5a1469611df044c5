// Euclidean lengths over the whole range of f64.
//
// V8 boxes the numbers of a call that it does not inline, and it stops inlining in a long function. So the
// functions that others nest, such as the normalisations, take the usual square root themselves.

/** Whether a sum of squares has kept all its digits. V8 always inlines a function this small. */
export function isInRange(squared: number): boolean {
  return squared > 1e-290 && squared < 1e290;
}

/**
 * The length where squares would overflow or underflow. Math.hypot is slow and allocates, so the common zero vector
 * skips it. Callers put a `+` before this call, or V8 would box their square root to match its result.
 */
function extremeLength(x: number, y: number, z: number, w: number): number {
  return x === 0 && y === 0 && z === 0 && w === 0 ? 0 : Math.hypot(x, y, z, w);
}

export function length2(x: number, y: number): number {
  const squared = x * x + y * y;
  return isInRange(squared) ? Math.sqrt(squared) : +extremeLength(x, y, 0, 0);
}

export function length3(x: number, y: number, z: number): number {
  const squared = x * x + y * y + z * z;
  return isInRange(squared) ? Math.sqrt(squared) : +extremeLength(x, y, z, 0);
}

export function length4(x: number, y: number, z: number, w: number): number {
  const squared = x * x + y * y + z * z + w * w;
  return isInRange(squared) ? Math.sqrt(squared) : +extremeLength(x, y, z, w);
}
