/** The matrix with columns c0 to c3 times the point at `at`, before the division by w. */
function apply(c0: v128, c1: v128, c2: v128, c3: v128, at: usize): v128 {
  const xy = f32x4.add(f32x4.mul(c0, v128.load32_splat(at)), f32x4.mul(c1, v128.load32_splat(at, 4)));
  return f32x4.add(xy, f32x4.add(f32x4.mul(c2, v128.load32_splat(at, 8)), c3));
}

function divideByW(h: v128): v128 {
  const w = f32x4.extract_lane(h, 3);
  return f32x4.div(h, f32x4.splat(w == 0 ? 1 : w));
}

/** Four points by one matrix at a time. A point is a vector here, which needs no shuffles. */
export function transformPoints(count: i32, matrix: usize, points: usize, out: usize): void {
  const c0 = v128.load(matrix);
  const c1 = v128.load(matrix, 16);
  const c2 = v128.load(matrix, 32);
  const c3 = v128.load(matrix, 48);
  const affine =
    load<f32>(matrix, 12) == 0 &&
    load<f32>(matrix, 28) == 0 &&
    load<f32>(matrix, 44) == 0 &&
    load<f32>(matrix, 60) == 1;
  for (const end = points + 12 * count; points < end; points += 48, out += 48) {
    let a = apply(c0, c1, c2, c3, points);
    let b = apply(c0, c1, c2, c3, points + 12);
    let c = apply(c0, c1, c2, c3, points + 24);
    let d = apply(c0, c1, c2, c3, points + 36);
    if (!affine) {
      a = divideByW(a);
      b = divideByW(b);
      c = divideByW(c);
      d = divideByW(d);
    }
    // Each store covers the w of the one before. The last must stop short of the next group.
    v128.store(out, a);
    v128.store(out, b, 12);
    v128.store(out, c, 24);
    v128.store64_lane(out, d, 0, 36);
    v128.store32_lane(out, d, 2, 44);
  }
}
