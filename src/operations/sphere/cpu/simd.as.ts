import { xs, ys, zs } from '../../../bulk/lanes.as';

/** The 33 pairs of opposite directions each have five vectors: x, y and z, and the least and the most along them. */
const TABLE_BYTES: usize = 33 * 80;

/** Grows each lane's least and most along each direction around the finite points. */
export function extendAlong(count: i32, table: usize, points: usize, stride: usize): void {
  for (; count > 0; count -= 4, points += 4 * stride) {
    const a = v128.load(points);
    const b = v128.load(points + stride);
    const c = v128.load(points + 2 * stride);
    const d = v128.load(points + 3 * stride);
    const quarter = constant<f32>(0.25);
    const x = f32x4.mul(xs(a, b, c, d), quarter);
    const y = f32x4.mul(ys(a, b, c, d), quarter);
    // A bad point becomes NaN along every direction, which pmin and pmax pass over as their second argument.
    const sum = f32x4.add(f32x4.add(x, y), f32x4.mul(zs(a, b, c, d), quarter));
    const z = f32x4.add(f32x4.mul(zs(a, b, c, d), quarter), f32x4.sub(sum, sum));
    for (let at = table; at < table + TABLE_BYTES; at += 80) {
      const most = v128.load(at, 64);
      const along = f32x4.add(
        f32x4.add(f32x4.mul(x, v128.load(at)), f32x4.mul(y, v128.load(at, 16))),
        f32x4.mul(z, v128.load(at, 32)),
      );
      v128.store(at, f32x4.pmax(most, along), 64);
      v128.store(at, f32x4.pmin(v128.load(at, 48), along), 48);
    }
  }
}
