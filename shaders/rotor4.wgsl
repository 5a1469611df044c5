const PLANE_XY: u32 = 0u;

const PLANE_XZ: u32 = 1u;

const PLANE_XW: u32 = 2u;

const PLANE_YZ: u32 = 3u;

const PLANE_YW: u32 = 4u;

const PLANE_ZW: u32 = 5u;

// The components without W and those with it, each as a quaternion.
fn _rotor4Parts(r: array<f32, 8>) -> array<vec4f, 2> {
  return array<vec4f, 2>(vec4f(-r[4], r[2], -r[1], r[0]), vec4f(r[3], r[5], r[6], r[7]));
}

// The left and right halves. A rotor acts as left × v × conjugate(right).
fn _rotor4Split(r: array<f32, 8>) -> array<vec4f, 2> {
  let parts = _rotor4Parts(r);
  return array<vec4f, 2>(parts[0] + parts[1], parts[0] - parts[1]);
}

fn _rotor4Join(left: vec4f, right: vec4f) -> array<f32, 8> {
  let withoutW = 0.5 * (left + right);
  let withW = 0.5 * (left - right);
  return array<f32, 8>(withoutW.w, -withoutW.z, withoutW.y, withW.x, -withoutW.x, withW.y, withW.z, withW.w);
}

fn rotor4Identity() -> array<f32, 8> {
  return rotor4FromRotor3(rotor3Identity());
}

fn rotor4FromRotor3(r: vec4f) -> array<f32, 8> {
  return array<f32, 8>(r.x, r.y, r.z, 0.0, r.w, 0.0, 0.0, 0.0);
}

fn rotor4FromPlaneAngle(plane: u32, angle: f32) -> array<f32, 8> {
  let sinCos = _sinCos(0.5 * angle);
  var r = array<f32, 8>();
  r[0] = sinCos.y;
  r[1u + plane % 6u] = -sinCos.x;
  return r;
}

fn rotor4FromTo(start: vec4f, end: vec4f) -> array<f32, 8> {
  let a = _normalize4(start);
  let b = _normalize4(end);
  // The left half is the square root of this turn. Whatever axis rounding gives it, `start` lands on `end`.
  let turn = quatMultiply(b, quatConjugate(a));
  var left = vec4f(turn.xyz, 1.0 + turn.w);
  if turn.w < 0.0 {
    // tan(θ/2) is both sin / (1 + cos) and (1 − cos) / sin. One of them never cancels.
    left = vec4f(_normalize3(turn.xyz) * (1.0 - turn.w), vec3Length(turn.xyz));
    // The directions are opposite to within rounding, so the axis of the turn is noise.
    if left.w < 0x1p-21f {
      left = vec4f(0.0, 1.0, 0.0, 0.0);
    }
  }
  left = _normalize4(left);
  return _rotor4Join(left, vec4f(quatRotateVec3(quatConjugate(a), -left.xyz), left.w));
}

fn rotor4Multiply(a: array<f32, 8>, b: array<f32, 8>) -> array<f32, 8> {
  let second = _rotor4Split(a);
  let first = _rotor4Split(b);
  return _rotor4Join(quatMultiply(second[0], first[0]), quatMultiply(second[1], first[1]));
}

fn rotor4Reverse(r: array<f32, 8>) -> array<f32, 8> {
  return array<f32, 8>(r[0], -r[1], -r[2], -r[3], -r[4], -r[5], -r[6], r[7]);
}

fn rotor4Normalize(r: array<f32, 8>) -> array<f32, 8> {
  // Halved, so that the sums cannot overflow. The `min` changes nothing, but keeps a compiler from halving after it adds.
  let parts = _rotor4Parts(r);
  let withoutW = min(0.5 * parts[0], vec4f(0x1p127f));
  let withW = 0.5 * parts[1];
  return _rotor4Join(quatNormalize(withoutW + withW), quatNormalize(withoutW - withW));
}

fn rotor4RotateVec4(r: array<f32, 8>, v: vec4f) -> vec4f {
  let halves = _rotor4Split(r);
  return quatMultiply(quatMultiply(halves[0], v), quatConjugate(halves[1]));
}

fn rotor4Slerp(a: array<f32, 8>, b: array<f32, 8>, t: f32) -> array<f32, 8> {
  let start = _rotor4Split(a);
  var end = _rotor4Split(b);
  // The halves may only change sign together: negating one of them negates every vector.
  if dot(start[0], end[0]) + dot(start[1], end[1]) < 0.0 {
    end = array<vec4f, 2>(-end[0], -end[1]);
  }
  return _rotor4Join(_quatArc(start[0], end[0], t), _quatArc(start[1], end[1], t));
}

fn rotor4ToMat4(r: array<f32, 8>) -> mat4x4f {
  let axes = mat4Identity();
  return mat4x4f(
    rotor4RotateVec4(r, axes[0]),
    rotor4RotateVec4(r, axes[1]),
    rotor4RotateVec4(r, axes[2]),
    rotor4RotateVec4(r, axes[3]),
  );
}
