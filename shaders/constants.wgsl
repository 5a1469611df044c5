const EPSILON: f32 = 1e-6;

const F32_MAX: f32 = 0x1.fffffep+127f;
