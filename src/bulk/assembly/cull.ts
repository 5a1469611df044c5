// These make the same f32 operations as ../cull-plain.ts, so both give the same answers.

import { dot3, evens, odds, zipHigh, zipLow } from './lanes';

/** See `_CULL_SLACK` in shaders/frustum.wgsl. */
const SLACK: f32 = 1.0 / 1048576.0;

/**
 * Appends the indices of the lanes that are not hidden, with no branch: it stores four and keeps as many
 * as are visible. `table` has the visible lanes' numbers for each of the 16 masks.
 */
function append(out: usize, table: usize, indices: v128, hidden: v128): usize {
  const mask = i32x4.bitmask(hidden);
  v128.store(out, i32x4.add(indices, v128.load(table + (mask << 4))));
  return out + 16 - (popcnt(mask) << 2);
}

/** `plane` points at nx, ny, nz and d, each repeated in four lanes. */
function sphereDistance(plane: usize, x: v128, y: v128, z: v128): v128 {
  return f32x4.add(
    dot3(v128.load(plane), v128.load(plane, 16), v128.load(plane, 32), x, y, z),
    v128.load(plane, 48),
  );
}

export function cullSpheres(
  planes: usize,
  table: usize,
  spheres: usize,
  count: i32,
  first: i32,
  out: usize,
): i32 {
  const start = out;
  const slack = f32x4.splat(SLACK);
  const four = i32x4.splat(4);
  let indices = i32x4.splat(first);
  for (const end = spheres + (count << 4); spheres < end; spheres += 64) {
    const a = v128.load(spheres);
    const b = v128.load(spheres, 16);
    const c = v128.load(spheres, 32);
    const d = v128.load(spheres, 48);
    const xz01 = evens(a, b);
    const yr01 = odds(a, b);
    const xz23 = evens(c, d);
    const yr23 = odds(c, d);
    const x = evens(xz01, xz23);
    const z = odds(xz01, xz23);
    const y = evens(yr01, yr23);
    const r = odds(yr01, yr23);
    const size = f32x4.add(f32x4.add(f32x4.abs(x), f32x4.abs(y)), f32x4.add(f32x4.abs(z), f32x4.abs(r)));
    const reach = f32x4.neg(f32x4.add(r, f32x4.mul(size, slack)));
    let hidden = f32x4.lt(sphereDistance(planes, x, y, z), reach);
    hidden = v128.or(hidden, f32x4.lt(sphereDistance(planes + 64, x, y, z), reach));
    hidden = v128.or(hidden, f32x4.lt(sphereDistance(planes + 128, x, y, z), reach));
    hidden = v128.or(hidden, f32x4.lt(sphereDistance(planes + 192, x, y, z), reach));
    hidden = v128.or(hidden, f32x4.lt(sphereDistance(planes + 256, x, y, z), reach));
    hidden = v128.or(hidden, f32x4.lt(sphereDistance(planes + 320, x, y, z), reach));
    out = append(out, table, indices, hidden);
    indices = i32x4.add(indices, four);
  }
  return i32(out - start) >> 2;
}
