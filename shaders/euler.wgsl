const EULER_XYZ: u32 = 0u;

const EULER_XZY: u32 = 1u;

const EULER_YZX: u32 = 2u;

const EULER_YXZ: u32 = 3u;

const EULER_ZXY: u32 = 4u;

const EULER_ZYX: u32 = 5u;

// The components of `v`, in the order's sequence of axes.
fn _toEulerOrder(v: vec3f, order: u32) -> vec3f {
  let first = (order >> 1u) % 3u;
  let cycled = select(select(v, v.yzx, first == 1u), v.zxy, first == 2u);
  return select(cycled, cycled.xzy, (order & 1u) == 1u);
}

fn _fromEulerOrder(v: vec3f, order: u32) -> vec3f {
  let first = (order >> 1u) % 3u;
  let cycled = select(v, v.xzy, (order & 1u) == 1u);
  return select(select(cycled, cycled.zxy, first == 1u), cycled.yzx, first == 2u);
}

fn quatFromEuler(angles: vec3f, order: u32) -> vec4f {
  let handedness = select(1.0f, -1.0f, (order & 1u) == 1u);
  let halves = 0.5 * _toEulerOrder(angles, order);
  let sinCos = transpose(mat3x2f(_sinCos(halves.x), _sinCos(halves.y), _sinCos(halves.z)));
  let s = sinCos[0];
  let c = sinCos[1];
  let vector = s * c.yzx * c.zxy + vec3f(handedness, -handedness, handedness) * c * s.yzx * s.zxy;
  return vec4f(_fromEulerOrder(vector, order), c.x * c.y * c.z - handedness * s.x * s.y * s.z);
}

fn quatToEuler(q: vec4f, order: u32) -> vec3f {
  let handedness = select(1.0f, -1.0f, (order & 1u) == 1u);
  // Scaling by a power of two keeps the small differences below exact, which normalising would not.
  let scaled = q * _unitScale(max(_largest3(q.xyz), abs(q.w)));
  let v = _toEulerOrder(scaled.xyz, order) * vec3f(1.0, 1.0, handedness);
  // After Bernardes and Viollet (2022): these two complex numbers point at half the sum and half the
  // difference of the outer angles. At gimbal lock one vanishes, and the other stands in for it.
  var sum = vec2f(scaled.w + v.y, v.x + v.z);
  var difference = vec2f(scaled.w - v.y, v.x - v.z);
  let sumLength = vec2Length(sum);
  let differenceLength = vec2Length(difference);
  if min(sumLength, differenceLength) < 1e-15 * max(sumLength, differenceLength) {
    sum = select(sum, difference, sumLength < differenceLength);
    difference = sum;
  }
  let angles = vec3f(
    vec2SignedAngle(vec2f(difference.x, -difference.y), sum),
    scalarAtan2(2.0 * (scaled.w * v.y + v.x * v.z), sumLength * differenceLength),
    vec2SignedAngle(difference * vec2f(1.0, handedness), sum * vec2f(1.0, handedness)),
  );
  return _fromEulerOrder(angles, order);
}
