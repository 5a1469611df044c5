// The second pass of skinning, which blends the influences that influences.as.ts has found, and moves the vertices.
//
// Where the engine checks bounds, each load costs several instructions. So an entry of matrices is read as three
// vectors: the axes, each with one component of the translation in its last lane.

import { negateWhere, pairSums, timesW, timesX, timesY, timesZ, ws } from '../../../bulk/lanes.as';
import {
  INFLUENCE_ENTRIES,
  INFLUENCE_FRACTIONS,
  MATRIX_WORDS,
  SPLIT_DUAL,
  SPLIT_REAL,
  SPLIT_STRETCH,
} from '../offsets';
import { INFLUENCE_BYTES } from './influences.as';
import { cross, dot, largestLane, rotate, transformDirection } from './vector.as';

/** The sum of the vectors at four addresses, each times its fraction. */
function blend(a: usize, b: usize, c: usize, d: usize, offset: usize, fractions: v128): v128 {
  return f32x4.add(
    f32x4.add(timesX(v128.load(a + offset), fractions), timesY(v128.load(b + offset), fractions)),
    f32x4.add(timesZ(v128.load(c + offset), fractions), timesW(v128.load(d + offset), fractions)),
  );
}

/** The dot product of `anchor` with the quaternion at each of four addresses. */
function dots(a: usize, b: usize, c: usize, d: usize, anchor: v128): v128 {
  return pairSums(
    pairSums(f32x4.mul(v128.load(a), anchor), f32x4.mul(v128.load(b), anchor)),
    pairSums(f32x4.mul(v128.load(c), anchor), f32x4.mul(v128.load(d), anchor)),
  );
}

/** The fractions, negated for the dual quaternions that are on the far side from `anchor`. */
function align(a: usize, b: usize, c: usize, d: usize, anchor: v128, fractions: v128): v128 {
  return negateWhere(f32x4.lt(dots(a, b, c, d, anchor), f32x4.splat(0)), fractions);
}

/** The axes of each vertex's matrix go to `matrices`, unless that is 0. */
function skin(
  split: bool,
  count: i32,
  sets: i32,
  table: usize,
  influences: usize,
  positions: usize,
  out: usize,
  matrices: usize,
): void {
  const columns: usize = split ? 4 * SPLIT_STRETCH : 0;
  for (; count > 0; count--, influences += sets * INFLUENCE_BYTES, positions += 12, out += 12) {
    const low = load<u64>(influences, 4 * INFLUENCE_ENTRIES);
    const high = load<u64>(influences, 4 * (INFLUENCE_ENTRIES + 2));
    const a = table + usize(low);
    const b = table + usize(low >> 32);
    const c = table + usize(high);
    const d = table + usize(high >> 32);
    const fractions = v128.load(influences, 4 * INFLUENCE_FRACTIONS);
    let x = blend(a, b, c, d, columns, fractions);
    let y = blend(a, b, c, d, columns + 16, fractions);
    let z = blend(a, b, c, d, columns + 32, fractions);
    let anchor = f32x4.splat(0);
    let real = anchor;
    let dual = anchor;
    if (split) {
      // Floats that are not negative are in the same order as their bits.
      const heaviest = i32x4.bitmask(i32x4.eq(fractions, largestLane(fractions)));
      anchor = v128.load(select(a, select(b, select(c, d, heaviest & 4), heaviest & 2), heaviest & 1));
      const aligned = align(a, b, c, d, anchor, fractions);
      real = blend(a, b, c, d, 4 * SPLIT_REAL, aligned);
      dual = blend(a, b, c, d, 4 * SPLIT_DUAL, aligned);
    }
    for (let set = 1; sets > 1 && set < sets; set++) {
      const more = influences + set * INFLUENCE_BYTES;
      const e = table + load<u32>(more, 4 * INFLUENCE_ENTRIES);
      const f = table + load<u32>(more, 4 * (INFLUENCE_ENTRIES + 1));
      const g = table + load<u32>(more, 4 * (INFLUENCE_ENTRIES + 2));
      const h = table + load<u32>(more, 4 * (INFLUENCE_ENTRIES + 3));
      const shares = v128.load(more, 4 * INFLUENCE_FRACTIONS);
      x = f32x4.add(x, blend(e, f, g, h, columns, shares));
      y = f32x4.add(y, blend(e, f, g, h, columns + 16, shares));
      z = f32x4.add(z, blend(e, f, g, h, columns + 32, shares));
      if (!split) continue;
      const aligned = align(e, f, g, h, anchor, shares);
      real = f32x4.add(real, blend(e, f, g, h, 4 * SPLIT_REAL, aligned));
      dual = f32x4.add(dual, blend(e, f, g, h, 4 * SPLIT_DUAL, aligned));
    }
    let origin = ws(x, y, z, z);
    if (split) {
      const scale = f32x4.splat(1 / sqrt(f32x4.extract_lane(dot(real, real), 0)));
      real = f32x4.mul(real, scale);
      dual = f32x4.mul(dual, scale);
      const half = f32x4.add(f32x4.sub(timesW(dual, real), timesW(real, dual)), cross(real, dual));
      origin = f32x4.add(half, half);
      x = rotate(real, x);
      y = rotate(real, y);
      z = rotate(real, z);
    }
    // The fourth float is overwritten by the next vertex.
    v128.store(out, f32x4.add(transformDirection(x, y, z, v128.load(positions)), origin));
    if (matrices) {
      v128.store(matrices, x);
      v128.store(matrices, y, 16);
      v128.store(matrices, z, 32);
      matrices += 4 * MATRIX_WORDS;
    }
  }
}

// Vertices with one set have kernels of their own, in which the loop over the others is compiled away.

export function skinByMatrices(
  count: i32,
  table: usize,
  influences: usize,
  positions: usize,
  out: usize,
  matrices: usize,
): void {
  skin(false, count, 1, table, influences, positions, out, matrices);
}

export function skinByDualQuats(
  count: i32,
  table: usize,
  influences: usize,
  positions: usize,
  out: usize,
  matrices: usize,
): void {
  skin(true, count, 1, table, influences, positions, out, matrices);
}

export function skinSetsByMatrices(
  count: i32,
  table: usize,
  influences: usize,
  positions: usize,
  out: usize,
  matrices: usize,
  sets: i32,
): void {
  skin(false, count, sets, table, influences, positions, out, matrices);
}

export function skinSetsByDualQuats(
  count: i32,
  table: usize,
  influences: usize,
  positions: usize,
  out: usize,
  matrices: usize,
  sets: i32,
): void {
  skin(true, count, sets, table, influences, positions, out, matrices);
}

/** Moves each tangent by the axes of its own matrix, in place. A mirror turns its bitangent over. */
export function transformTangents(count: i32, tangents: usize, matrices: usize): void {
  const xyz = i32x4(-1, -1, -1, 0);
  for (; count > 0; count--, tangents += 16, matrices += 4 * MATRIX_WORDS) {
    const x = v128.and(v128.load(matrices), xyz);
    const y = v128.and(v128.load(matrices, 16), xyz);
    const z = v128.and(v128.load(matrices, 32), xyz);
    const tangent = v128.load(tangents);
    const direction = transformDirection(x, y, z, tangent);
    const length = f32x4.sqrt(dot(direction, direction));
    const unit = v128.andnot(f32x4.div(direction, length), f32x4.eq(length, f32x4.splat(0)));
    const isMirror = f32x4.lt(dot(cross(x, y), z), f32x4.splat(0));
    v128.store(tangents, v128.bitselect(unit, negateWhere(isMirror, tangent), xyz));
  }
}
