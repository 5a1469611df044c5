/** Stores the box around each group of `size` boxes, packed. It writes 4 bytes past the last. */
export function uniteGroups(groups: i32, size: i32, boxes: usize, stride: usize, out: usize): void {
  for (; groups > 0; groups--, out += 24) {
    let least = f32x4.splat(f32.MAX_VALUE);
    let most = f32x4.splat(-f32.MAX_VALUE);
    for (let i = 0; i < size; i++, boxes += stride) {
      const low = v128.load(boxes);
      const high = v128.load(boxes, 12);
      // An empty box fails this, and so does one with a NaN in it. The last lane is no part of a corner.
      if (i32x4.all_true(v128.or(f32x4.le(low, high), i32x4(0, 0, 0, -1)))) {
        least = f32x4.pmin(least, low);
        most = f32x4.pmax(most, high);
      }
    }
    // Adding 0 turns −0 into 0, as the GPU does.
    v128.store(out, f32x4.add(least, f32x4.splat(0)));
    v128.store(out, f32x4.add(most, f32x4.splat(0)), 12);
  }
}
