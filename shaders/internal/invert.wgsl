// Inverses. A matrix is first balanced: its columns and then its rows are scaled by powers of two, which rounds
// nothing and keeps products of entries inside the range of f32.

// Where there is no inverse, the value is the identity.
struct _Inverse {
  exists: bool,
  value: mat4x4f,
}

// Each entry of an inverse, and of each step toward it, is one minor over another. Dividing by less could overflow.
const _LEAST_MINOR: f32 = 0x1p-120f;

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

// For each entry of row `k`, the size of the terms of the determinant that it is a factor of.
fn _pivotWeights(m: mat4x4f, k: i32) -> vec4f {
  var rows = transpose(m);
  let b = abs(rows[(k + 1) & 3]);
  let c = abs(rows[(k + 2) & 3]);
  let d = abs(rows[(k + 3) & 3]);
  return abs(rows[k]) * (
    b.yxxx * (c.zzyy * d.wwwz + c.wwwz * d.zzyy) +
    b.zzyy * (c.yxxx * d.wwwz + c.wwwz * d.yxxx) +
    b.wwwz * (c.yxxx * d.zzyy + c.zzyy * d.yxxx)
  );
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
  if !(_traceTerms(inverse, m) < select(0x1p21f, 0x1.8p21f, converges)) {
    return _Inverse(false, mat4Identity());
  }
  // One step of Newton's iteration halves the worst error, but would add to it if the residual were large.
  if converges {
    return _Inverse(true, inverse + residual * inverse);
  }
  return _Inverse(true, inverse);
}

// Gauss-Jordan elimination on columns, with pivoting. Cofactors would lose twice as many digits on a
// matrix that is thin in two directions.
fn _eliminate(m: mat4x4f) -> _Inverse {
  // These are arrays of columns, since Direct3D's older compiler cannot store to a matrix at a computed index.
  var a = array(m[0], m[1], m[2], m[3]);
  let identity = mat4Identity();
  var x = array(identity[0], identity[1], identity[2], identity[3]);
  var minor = 1.0;
  for (var k = 0; k < 4; k++) {
    // Choosing by weight, not by size, does not depend on units. It also keeps the zeros that the zeros of
    // `m` force, such as the w of a point at infinity.
    var weights = _pivotWeights(mat4x4f(a[0], a[1], a[2], a[3]), k);
    var best = k;
    for (var j = k + 1; j < 4; j++) {
      if weights[j] > weights[best] {
        best = j;
      }
    }
    let pivot = a[best][k];
    minor *= pivot;
    if abs(minor) < _LEAST_MINOR {
      return _Inverse(false, identity);
    }
    let column = select(a[best] / pivot, vec4f(1.0), vec4i(0, 1, 2, 3) == vec4i(k));
    let inverseColumn = x[best] / pivot;
    a[best] = a[k];
    x[best] = x[k];
    for (var j = 0; j < 4; j++) {
      let factor = a[j][k];
      a[j] -= factor * column;
      x[j] -= factor * inverseColumn;
    }
    a[k] = column;
    x[k] = inverseColumn;
  }
  return _judgeInverse(m, mat4x4f(x[0], x[1], x[2], x[3]));
}

// For a matrix whose last row and column are those of the identity.
fn _invertBlock(m: mat4x4f) -> _Inverse {
  let a = m[0].xyz;
  let b = m[1].xyz;
  let c = m[2].xyz;
  let volume = dot(a, cross(b, c));
  // Cofactors are accurate where little cancels, as in every product of a rotation and a scale.
  if 4.0 * abs(volume) > dot(abs(a), abs(b.yzx * c.zxy) + abs(b.zxy * c.yzx)) + _LEAST_MINOR {
    let x = transpose(mat3x3f(cross(b, c), cross(c, a), cross(a, b))) * (1.0 / volume);
    return _Inverse(true, mat4FromMat3(x));
  }
  return _eliminate(m);
}

// The inverse of a matrix, from that of its balanced form.
fn _unbalance(balanced: _Inverse, columns: vec4f, rows: vec4f) -> _Inverse {
  if !balanced.exists {
    return balanced;
  }
  return _Inverse(true, _scaleColumns(_scaleRows(balanced.value, columns), rows));
}

fn _invert3(m: mat3x3f) -> _Inverse {
  let columns = _rowScales(mat4FromMat3(transpose(m)));
  let scaled = _scaleColumns(mat4FromMat3(m), columns);
  let rows = _rowScales(scaled);
  return _unbalance(_invertBlock(_scaleRows(scaled, rows)), columns, rows);
}

fn _invertAffine(m: mat4x4f) -> _Inverse {
  var result = _invert3(mat3FromMat4(m));
  if result.exists {
    result.value[3] = result.value * vec4f(-m[3].xyz, 1.0);
  }
  return result;
}

fn _invert4(m: mat4x4f) -> _Inverse {
  // This keeps the inverse of an affine matrix exactly affine.
  if all(transpose(m)[3] == vec4f(0.0, 0.0, 0.0, 1.0)) {
    return _invertAffine(m);
  }
  let columns = _rowScales(transpose(m));
  let scaled = _scaleColumns(m, columns);
  let rows = _rowScales(scaled);
  return _unbalance(_eliminate(_scaleRows(scaled, rows)), columns, rows);
}
