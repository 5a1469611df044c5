// This makes the same f64 operations as plain.ts, on two instances at a time, so both give the same lists.

import { zipHigh, zipLow } from '../../../bulk/lanes.as';

// Fixed addresses, below the window. No other kernel runs in a scene's memory.

/** The planes, the origin and the centre of the mesh's bounds, each number in both lanes. */
const PLANES: usize = 0;
const ORIGIN: usize = 384;
const CENTER: usize = 432;
/** For each id of a run, the centre of its bounds: all the x, then the y, then the z. */
const CENTERS: usize = 512;

/** The last two lanes, first. */
function high(lanes: v128): v128 {
  return v128.shuffle<u64>(lanes, lanes, 1, 1);
}

function widen(lanes: v128): v128 {
  return f64x2.promote_low_f32x4(lanes);
}

/** a × b − c × d */
function cross(a: v128, b: v128, c: v128, d: v128): v128 {
  return f64x2.sub(f64x2.mul(a, b), f64x2.mul(c, d));
}

function coordinate(axis: usize, cells: v128, offsets: v128): v128 {
  const corner = f64x2.mul(f64x2.convert_low_i32x4_s(cells), constant<f64>(256));
  return f64x2.add(f64x2.sub(corner, v128.load(ORIGIN + 16 * axis)), widen(offsets));
}

function isBehind(plane: usize, x: v128, y: v128, z: v128, least: v128): v128 {
  const at = PLANES + 64 * plane;
  const xy = f64x2.add(f64x2.mul(v128.load(at), x), f64x2.mul(v128.load(at + 16), y));
  return f64x2.lt(f64x2.add(f64x2.add(xy, f64x2.mul(v128.load(at + 32), z)), v128.load(at + 48)), least);
}

/** Tests the two records at `at`, stores their centres at `to`, and gives a bit for each that is outside. */
function testPair(at: usize, to: usize, centered: bool): i32 {
  const cells = zipLow(v128.load(at), v128.load(at, 64));
  const offsets = zipLow(v128.load(at, 16), v128.load(at, 80));
  const ends = zipHigh(v128.load(at, 16), v128.load(at, 80));
  let x = coordinate(0, cells, offsets);
  let y = coordinate(1, high(cells), high(offsets));
  let z = coordinate(2, zipHigh(v128.load(at), v128.load(at, 64)), ends);
  if (!centered) {
    const qxy = zipLow(v128.load(at, 32), v128.load(at, 96));
    const qzw = zipHigh(v128.load(at, 32), v128.load(at, 96));
    const qx = widen(qxy);
    const qy = widen(high(qxy));
    const qz = widen(qzw);
    const qw = widen(high(qzw));
    const scales = zipLow(v128.load(at, 48), v128.load(at, 112));
    const vx = f64x2.mul(v128.load(CENTER), widen(scales));
    const vy = f64x2.mul(v128.load(CENTER + 16), widen(high(scales)));
    const vz = f64x2.mul(v128.load(CENTER + 32), widen(zipHigh(v128.load(at, 48), v128.load(at, 112))));
    const tx = f64x2.mul(constant<f64>(2), cross(qy, vz, qz, vy));
    const ty = f64x2.mul(constant<f64>(2), cross(qz, vx, qx, vz));
    const tz = f64x2.mul(constant<f64>(2), cross(qx, vy, qy, vx));
    x = f64x2.add(x, f64x2.add(f64x2.add(vx, f64x2.mul(qw, tx)), cross(qy, tz, qz, ty)));
    y = f64x2.add(y, f64x2.add(f64x2.add(vy, f64x2.mul(qw, ty)), cross(qz, tx, qx, tz)));
    z = f64x2.add(z, f64x2.add(f64x2.add(vz, f64x2.mul(qw, tz)), cross(qx, ty, qy, tx)));
  }
  v128.store(to, x);
  v128.store(to, y, 256);
  v128.store(to, z, 512);
  const least = f64x2.neg(widen(high(ends)));
  const sides = v128.or(isBehind(0, x, y, z, least), isBehind(1, x, y, z, least));
  const levels = v128.or(isBehind(2, x, y, z, least), isBehind(3, x, y, z, least));
  const depths = v128.or(isBehind(4, x, y, z, least), isBehind(5, x, y, z, least));
  return i64x2.bitmask(v128.or(v128.or(sides, levels), depths));
}

/**
 * Culls `count` chunks of one mesh, each a run and a bit for each of its ids to test. `numbers` are f64: the planes, the
 * origin, the centre of the mesh's bounds, the eye from the origin, the magnification, 1 for perspective, and each
 * level's least size. It writes a count for each level, and lists that are `listBytes` apart.
 */
export function cullChunks(
  count: i32,
  chunks: usize,
  records: usize,
  numbers: usize,
  levelCount: usize,
  counts: usize,
  lists: usize,
  listBytes: usize,
): void {
  for (let i: usize = 0; i < 30; i++) v128.store(16 * i, v128.load64_splat(numbers + 8 * i));
  for (let level: usize = 0; level <= levelCount; level++) store<u32>(counts + 4 * level, 0);
  const centered = load<f64>(CENTER) == 0 && load<f64>(CENTER + 16) == 0 && load<f64>(CENTER + 32) == 0;
  const perspective = load<f64>(numbers, 272) != 0;
  for (; count > 0; count--, chunks += 8) {
    const first = 32 * load<u32>(chunks);
    const run = records + 64 * first;
    let ids = load<u32>(chunks, 4);
    for (let pairs = (ids | (ids >> 1)) & 0x55555555; pairs != 0; pairs &= pairs - 1) {
      const i = ctz(pairs);
      ids &= ~(testPair(run + 64 * i, CENTERS + 8 * i, centered) << i);
    }
    for (; ids != 0; ids &= ids - 1) {
      const i = ctz(ids);
      const x = load<f64>(8 * i, CENTERS) - load<f64>(numbers, 240);
      const y = load<f64>(8 * i, CENTERS + 256) - load<f64>(numbers, 248);
      const z = load<f64>(8 * i, CENTERS + 512) - load<f64>(numbers, 256);
      const distance = perspective ? sqrt(x * x + y * y + z * z) : 1;
      const size = f64(load<f32>(run + 64 * i, 28)) * load<f64>(numbers, 264);
      // The least sizes fall, so the level is how many are missed. What misses all goes to a list that nobody reads.
      let level: usize = 0;
      for (let k: usize = 0; k < levelCount; k++)
        level += usize(size < load<f64>(numbers + 8 * k, 280) * distance);
      const found = load<u32>(counts + 4 * level);
      store<u32>(lists + level * listBytes + 4 * found, first + i);
      store<u32>(counts + 4 * level, found + 1);
    }
  }
}
