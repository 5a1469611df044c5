// Inverses. A matrix is first balanced: its columns and then its rows are scaled by powers of two, which rounds
// nothing and keeps products of entries inside the range of f32.

struct _Inverse {
  exists: bool,
  value: mat4x4f,
}

// Each entry of an inverse, and of each step toward it, is one minor over another. Dividing by less could overflow.
const _LEAST_MINOR: f32 = 0x1p-120f;

// Changing each entry by one part in this many must not be able to make a matrix singular.
const _MOST_CONDITION: f32 = 0x1.8p21f;

// The power of two that takes the largest entry of each row to between 1 and 4.
fn _rowScales(m: mat4x4f) -> vec4f {
  let largest = max(max(abs(m[0]), abs(m[1])), max(abs(m[2]), abs(m[3])));
  return vec4f(_unitScale(largest.x), _unitScale(largest.y), _unitScale(largest.z), _unitScale(largest.w));
}

fn _scaleColumns(m: mat4x4f, factors: vec4f) -> mat4x4f {
  return mat4x4f(m[0] * factors.x, m[1] * factors.y, m[2] * factors.z, m[3] * factors.w);
}

fn _scaleRows(m: mat4x4f, factors: vec4f) -> mat4x4f {
  return mat4x4f(m[0] * factors, m[1] * factors, m[2] * factors, m[3] * factors);
}

// A balanced matrix, and the factors that made it so.
struct _Balanced {
  m: mat4x4f,
  columns: vec4f,
  rows: vec4f,
}

fn _balance(m: mat4x4f) -> _Balanced {
  let columns = _rowScales(transpose(m));
  let scaled = _scaleColumns(m, columns);
  let rows = _rowScales(scaled);
  return _Balanced(_scaleRows(scaled, rows), columns, rows);
}

// The inverse of a matrix, from that of its balanced form.
fn _unbalance(inverse: mat4x4f, balanced: _Balanced) -> mat4x4f {
  return _scaleColumns(_scaleRows(inverse, balanced.columns), balanced.rows);
}

// The size of the terms of the trace of `a * b`.
fn _traceTerms(a: mat4x4f, b: mat4x4f) -> f32 {
  let rows = transpose(a);
  let terms = abs(rows[0] * b[0]) + abs(rows[1] * b[1]) + abs(rows[2] * b[2]) + abs(rows[3] * b[3]);
  return dot(terms, vec4f(1.0));
}

// Takes a first inverse of `m`, and either refines it or finds that `m` is singular to within rounding.
fn _judgeInverse(m: mat4x4f, inverse: mat4x4f) -> _Inverse {
  // This bounds the sum of the squares of the residual's eigenvalues. If `m` is singular, one of them is 1.
  let residual = mat4Identity() - inverse * m;
  let converges = _traceTerms(residual, residual) < 0.25;
  // The determinant's condition number: changing each entry by one part in this many can take it to zero. Rounding
  // gives a singular matrix about 2^24, and the worst that WGSL allows has been seen to give just over 2^21.
  if !(_traceTerms(inverse, m) < select(0x1p21f, _MOST_CONDITION, converges)) {
    return _Inverse(false, mat4Identity());
  }
  // One step of Newton's iteration halves the worst error, but would add to it if the residual were large.
  if converges {
    return _Inverse(true, inverse + residual * inverse);
  }
  return _Inverse(true, inverse);
}

// The inverse times the determinant.
fn _adjugate(m: mat3x3f) -> mat3x3f {
  return transpose(mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])));
}

fn _invert2(m: mat2x2f) -> _Inverse {
  let balanced = _balance(mat4FromMat3(_mat3FromMat2(m)));
  let a = balanced.m[0].xy;
  let b = balanced.m[1].xy;
  let area = a.x * b.y - a.y * b.x;
  // Each product has two entries that may change.
  if 2.0 * dot(abs(a), abs(b.yx)) >= _MOST_CONDITION * abs(area) {
    return _Inverse(false, mat4Identity());
  }
  let inverse = mat2x2f(b.y, -a.y, -b.x, a.x) * (1.0 / area);
  return _Inverse(true, _unbalance(mat4FromMat3(_mat3FromMat2(inverse)), balanced));
}

// For a balanced matrix, which has no translation if it is affine.
fn _invertBalanced(m: mat4x4f, size: i32, isAffine: bool) -> _Inverse {
  let a = m[0].xyz;
  let b = m[1].xyz;
  let c = m[2].xyz;
  let volume = dot(a, cross(b, c));
  // Cofactors are accurate where little cancels, as in every product of a rotation and a scale.
  if isAffine && 4.0 * abs(volume) > dot(abs(a), abs(b.yzx * c.zxy) + abs(b.zxy * c.yzx)) + _LEAST_MINOR {
    return _Inverse(true, mat4FromMat3(_adjugate(mat3x3f(a, b, c)) * (1.0 / volume)));
  }
  let rough = _eliminate(m, size);
  if !rough.exists {
    return rough;
  }
  return _judgeInverse(m, rough.value);
}

// With no inverse, the value is the identity. `size` is 3 for a matrix that is known to be affine,
// which lets a compiler leave out its last row, and is otherwise 4.
fn _invert(m: mat4x4f, size: i32) -> _Inverse {
  // An affine matrix is inverted without its translation, so that its inverse is exactly affine too.
  let last = vec4f(0.0, 0.0, 0.0, 1.0);
  let isAffine = all(transpose(m)[3] == last);
  let balanced = _balance(mat4x4f(m[0], m[1], m[2], select(m[3], last, isAffine)));
  let inverse = _invertBalanced(balanced.m, size, isAffine);
  if !inverse.exists {
    return _Inverse(false, mat4Identity());
  }
  let x = _unbalance(inverse.value, balanced);
  return _Inverse(true, mat4x4f(x[0], x[1], x[2], select(x[3], vec4f(mat3FromMat4(x) * -m[3].xyz, 1.0), isAffine)));
}
