import { xs, ys, zs } from '../../../bulk/lanes.as';

/** 0 where `x` is finite, and NaN elsewhere. */
function taint(x: v128): v128 {
  return f32x4.sub(x, x);
}

function storeLeast(at: usize, v: v128): void {
  store<f32>(
    at,
    min(
      min(f32x4.extract_lane(v, 0), f32x4.extract_lane(v, 1)),
      min(f32x4.extract_lane(v, 2), f32x4.extract_lane(v, 3)),
    ),
  );
}

function storeMost(at: usize, v: v128): void {
  store<f32>(
    at,
    max(
      max(f32x4.extract_lane(v, 0), f32x4.extract_lane(v, 1)),
      max(f32x4.extract_lane(v, 2), f32x4.extract_lane(v, 3)),
    ),
  );
}

/** Grows the 6 floats at `box` around the finite points. */
export function expandBox(count: i32, box: usize, points: usize, stride: usize): void {
  let minX = v128.load32_splat(box);
  let minY = v128.load32_splat(box, 4);
  let minZ = v128.load32_splat(box, 8);
  let maxX = v128.load32_splat(box, 12);
  let maxY = v128.load32_splat(box, 16);
  let maxZ = v128.load32_splat(box, 20);
  for (; count > 0; count -= 4, points += 4 * stride) {
    const a = v128.load(points);
    const b = v128.load(points + stride);
    const c = v128.load(points + 2 * stride);
    const d = v128.load(points + 3 * stride);
    // A bad point becomes NaN throughout, which pmin and pmax pass over as their second argument.
    const bad = f32x4.add(f32x4.add(taint(xs(a, b, c, d)), taint(ys(a, b, c, d))), taint(zs(a, b, c, d)));
    const x = f32x4.add(xs(a, b, c, d), bad);
    const y = f32x4.add(ys(a, b, c, d), bad);
    const z = f32x4.add(zs(a, b, c, d), bad);
    minX = f32x4.pmin(minX, x);
    minY = f32x4.pmin(minY, y);
    minZ = f32x4.pmin(minZ, z);
    maxX = f32x4.pmax(maxX, x);
    maxY = f32x4.pmax(maxY, y);
    maxZ = f32x4.pmax(maxZ, z);
  }
  storeLeast(box, minX);
  storeLeast(box + 4, minY);
  storeLeast(box + 8, minZ);
  storeMost(box + 12, maxX);
  storeMost(box + 16, maxY);
  storeMost(box + 20, maxZ);
}
