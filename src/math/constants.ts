/** The tolerance of the `Equals` functions: absolute below 1 and relative above. */
export const EPSILON = 1e-6;

/** The largest finite f32. As a far distance or a `tMax`, it means unbounded, like `Infinity`. */
export const F32_MAX = 3.4028234663852886e38;
