// Gauss-Jordan elimination on columns, in place and with pivoting. Cofactors would lose twice as many digits on a
// matrix that is thin in two directions.
//
// Each step clears the first row with the first column, and then moves both to the end, so four steps put everything
// back in its place. No index is computed, which keeps the matrix in a GPU's registers.

struct _Elimination {
  m: mat4x4f,
  // Which of the other columns the last step swapped with the first, if any.
  swapped: vec3<bool>,
  // The product of the pivots, and whether it has always been large enough to divide by.
  minor: f32,
  isSound: bool,
}

fn _swapFirstColumn(m: mat4x4f, other: vec3<bool>) -> mat4x4f {
  return mat4x4f(
    select(select(select(m[0], m[1], other.x), m[2], other.y), m[3], other.z),
    select(m[1], m[0], other.x),
    select(m[2], m[0], other.y),
    select(m[3], m[0], other.z),
  );
}

// For each entry of the first row, the size of the terms that it is a factor of in the determinant of the first
// `size` rows and columns.
fn _pivotWeights(m: mat4x4f, size: i32) -> vec4f {
  let rows = transpose(m);
  let b = abs(rows[1]);
  let c = select(vec4f(0.0, 0.0, 1.0, 0.0), abs(rows[2]), size > 2);
  let d = select(vec4f(0.0, 0.0, 0.0, 1.0), abs(rows[3]), size > 3);
  return abs(rows[0]) * (
    b.yxxx * (c.zzyy * d.wwwz + c.wwwz * d.zzyy) +
    b.zzyy * (c.yxxx * d.wwwz + c.wwwz * d.yxxx) +
    b.wwwz * (c.yxxx * d.zzyy + c.zzyy * d.yxxx)
  );
}

// One step, whose pivot comes from the first `size` columns.
fn _eliminateFirst(before: _Elimination, size: i32) -> _Elimination {
  // Choosing by weight, not by size, does not depend on units. It also keeps the zeros that the zeros of the matrix
  // force, such as the w of a point at infinity.
  let weights = _pivotWeights(before.m, size);
  let takesLast = (size > 3) & (weights.w > _largest3(weights.xyz));
  let takesThird = (size > 2) & (weights.z > max(weights.x, weights.y)) & !takesLast;
  let takesSecond = (size > 1) & (weights.y > weights.x) & !takesThird & !takesLast;
  let swapped = vec3(takesSecond, takesThird, takesLast);
  let m = _swapFirstColumn(before.m, swapped);
  let column = vec4f(m[0].yzw, 1.0) / m[0].x;
  let after = mat4x4f(
    vec4f(m[1].yzw, 0.0) - m[1].x * column,
    vec4f(m[2].yzw, 0.0) - m[2].x * column,
    vec4f(m[3].yzw, 0.0) - m[3].x * column,
    column,
  );
  let minor = before.minor * m[0].x;
  return _Elimination(after, swapped, minor, before.isSound & (abs(minor) >= _LEAST_MINOR));
}

// Swapping two columns of a matrix swaps those rows of its inverse. This undoes one step's, on the transpose.
fn _unswap(rows: mat4x4f, swapped: vec3<bool>) -> mat4x4f {
  return _swapFirstColumn(mat4x4f(rows[3], rows[0], rows[1], rows[2]), swapped);
}

// For a matrix that is the identity past its first `size` rows and columns. With no inverse, the value is arbitrary.
fn _eliminate(m: mat4x4f, size: i32) -> _Inverse {
  let first = _eliminateFirst(_Elimination(m, vec3(false), 1.0, true), size);
  let second = _eliminateFirst(first, size - 1);
  let third = _eliminateFirst(second, size - 2);
  let fourth = _eliminateFirst(third, size - 3);
  let rows = _unswap(_unswap(transpose(fourth.m), fourth.swapped), third.swapped);
  return _Inverse(fourth.isSound, transpose(_unswap(_unswap(rows, second.swapped), first.swapped)));
}
