// Euclidean lengths over the whole range of f64. Math.hypot is slow and allocates, so it takes only
// what squares cannot.

export function length2(x: number, y: number): number {
  const squared = x * x + y * y;
  return squared > 1e290 || (squared < 1e-290 && (x || y)) ? Math.hypot(x, y) : Math.sqrt(squared);
}

export function length3(x: number, y: number, z: number): number {
  const squared = x * x + y * y + z * z;
  return squared > 1e290 || (squared < 1e-290 && (x || y || z)) ? Math.hypot(x, y, z) : Math.sqrt(squared);
}

export function length4(x: number, y: number, z: number, w: number): number {
  const squared = x * x + y * y + z * z + w * w;
  return squared > 1e290 || (squared < 1e-290 && (x || y || z || w))
    ? Math.hypot(x, y, z, w)
    : Math.sqrt(squared);
}
