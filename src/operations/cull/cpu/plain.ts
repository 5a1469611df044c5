// The tests of simd.as.ts, rounded to f32 at the same steps, so that both give the same answers.
// Every test is made at a quarter of its size, so that no sum of finite numbers overflows.

const { abs, fround, max } = Math;

/** Whether the item that starts at `at` may be visible. */
export type Test<Planes> = (planes: Planes, data: ArrayLike<number>, at: number) => boolean;

/** See `_CULL_SLACK` in shaders/frustum.wgsl. */
const SLACK = 2 ** -20;

const quarter = (value: number): number => fround(0.25 * value);

export function isSphereVisible(planes: Float32Array, data: ArrayLike<number>, at: number): boolean {
  const x = data[at];
  const y = data[at + 1];
  const z = data[at + 2];
  // The largest of the four cannot overflow as their sum can. It needs twice the slack.
  const size = max(abs(x), abs(y), abs(z), data[at + 3]);
  const radius = fround(quarter(data[at + 3]) + fround(size * (0.5 * SLACK)));
  for (let p = 0; p < 24; p += 4) {
    const xy = fround(fround(quarter(planes[p]) * x) + fround(quarter(planes[p + 1]) * y));
    const height = fround(xy + fround(fround(quarter(planes[p + 2]) * z) + radius));
    if (height < -quarter(planes[p + 3])) return false;
  }
  return true;
}

/**
 * The planes as tests of a box's extents (−min, then max), 6 numbers each: three extents' indices, the
 * weights of the second and third, and the least sum that is visible. The first weight is scaled to 1,
 * which saves the kernel a product.
 */
export function boxTests(planes: Float32Array, tests: Float32Array): Float32Array {
  for (let p = 0; p < 6; p++) {
    const x = abs(planes[4 * p]);
    const y = abs(planes[4 * p + 1]);
    const z = abs(planes[4 * p + 2]);
    const largest = max(x, y, z);
    const first = x === largest ? 0 : y === largest ? 1 : 2;
    for (let k = 0; k < 3; k++) {
      const axis = (first + k) % 3;
      tests[6 * p + k] = planes[4 * p + axis] > 0 ? axis + 3 : axis;
      if (k > 0) tests[6 * p + 2 + k] = abs(planes[4 * p + axis]) / (largest || 1);
    }
    tests[6 * p + 5] = (-0.25 * planes[4 * p + 3]) / largest;
  }
  return tests;
}

function extent(data: ArrayLike<number>, at: number, index: number): number {
  const outward = index < 3 ? -data[at + index] : data[at + index];
  return fround(0.25 * outward * (outward > 0 ? 1 + SLACK : 1 - SLACK));
}

export function isBoxVisible(tests: Float32Array, data: ArrayLike<number>, at: number): boolean {
  if (data[at] > data[at + 3] || data[at + 1] > data[at + 4] || data[at + 2] > data[at + 5]) return false;
  for (let p = 0; p < 36; p += 6) {
    const second = fround(tests[p + 3] * extent(data, at, tests[p + 1]));
    const third = fround(tests[p + 4] * extent(data, at, tests[p + 2]));
    if (fround(fround(extent(data, at, tests[p]) + second) + third) < tests[p + 5]) return false;
  }
  return true;
}

// The tests of a call in f64, which has no kernel to match. Their slack is for rounding in f64. They share no helper,
// since V8 boxes the numbers that it passes to one that it has not inlined.

const SLACK_F64 = 2 ** -49;

export function isSphereVisibleF64(planes: Float64Array, data: ArrayLike<number>, at: number): boolean {
  const x = data[at];
  const y = data[at + 1];
  const z = data[at + 2];
  const radius = data[at + 3];
  const slack = SLACK_F64 * Math.max(Math.abs(x), Math.abs(y), Math.abs(z), radius);
  for (let p = 0; p < 24; p += 4)
    if (planes[p] * x + planes[p + 1] * y + planes[p + 2] * z + radius + slack < -planes[p + 3]) return false;
  return true;
}

export function isBoxVisibleF64(planes: Float64Array, data: ArrayLike<number>, at: number): boolean {
  if (data[at] > data[at + 3] || data[at + 1] > data[at + 4] || data[at + 2] > data[at + 5]) return false;
  for (let p = 0; p < 24; p += 4) {
    const x = data[planes[p] > 0 ? at + 3 : at];
    const y = data[planes[p + 1] > 0 ? at + 4 : at + 1];
    const z = data[planes[p + 2] > 0 ? at + 5 : at + 2];
    const slack = SLACK_F64 * Math.max(Math.abs(x), Math.abs(y), Math.abs(z));
    if (planes[p] * x + planes[p + 1] * y + planes[p + 2] * z + slack < -planes[p + 3]) return false;
  }
  return true;
}
