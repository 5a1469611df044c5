// Whether a matrix is a mirror, judged so that rounding cannot make one of a flat matrix.

// The fraction of its length by which a column may be off. It leaves room for a chain of f32 products.
const _COLUMN_DRIFT: f32 = 0x1p-18f;

// The inverse transpose times the determinant, which exists for any matrix.
fn _cofactors(m: mat3x3f) -> mat3x3f {
  return mat3x3f(_unfusedCross(m[1], m[2]), _unfusedCross(m[2], m[0]), _unfusedCross(m[0], m[1]));
}

// The sign of the determinant, or 0 where the columns lie in one plane, give or take their rounding.
fn _volumeSign(m: mat3x3f) -> f32 {
  let a = _normalize3(m[0]);
  let b = _normalize3(m[1]);
  let c = _normalize3(m[2]);
  // Taking `a` out of `c` keeps the digits of a matrix that is thin in two directions.
  let volume = dot(a, cross(b, c - dot(a, c) * a));
  // A change to one column changes the determinant by at most its size times the area of the other two.
  let sizes = vec3f(1.0) * mat3x3f(abs(a), abs(b), abs(c));
  let areas = vec3f(1.0) * mat3x3f(abs(cross(b, c)), abs(cross(c, a)), abs(cross(a, b)));
  // The second term is more than the volume that rounding gives to columns on one line.
  return select(sign(volume), 0.0, abs(volume) <= _COLUMN_DRIFT * dot(sizes, areas) + 0x1p-40f);
}

// −1 for a mirror, or else 1. A matrix that flattens space is no mirror, whichever way it was rounded.
fn _handedness(m: mat3x3f) -> f32 {
  return select(1.0, -1.0, _volumeSign(m) < 0.0);
}
