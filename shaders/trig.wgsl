// A magnitude of at least 1/2 as a fraction of a turn, in units of 2^-32. This is Payne and Hanek's
// reduction: it is done in integers, so no compiler can reorder it and no angle is too large.
fn _turns(magnitude: f32) -> u32 {
  let bits = bitcast<u32>(magnitude);
  let significand = (bits & 0x7fffffu) | 0x800000u;
  let start = (bits >> 23u) - 118u;
  // Three words of the bits of 1 / 2π, after a word of leading zeros. A GPU would load from a table in memory.
  var words = vec3u(0u, 0x28be60dbu, 0x9391054au);
  words = select(words, vec3u(words.yz, 0x7f09d5f4u), start >= 32u);
  words = select(words, vec3u(words.yz, 0x7d4d3770u), start >= 64u);
  words = select(words, vec3u(words.yz, 0x36d8a566u), start >= 96u);
  words = select(words, vec3u(words.yz, 0x4f10e410u), start >= 128u);
  let shift = start & 31u;
  let whole = (words.x << shift) | ((words.y >> 1u) >> (31u - shift));
  let fraction = (words.y << shift) | ((words.z >> 1u) >> (31u - shift));
  let high = significand >> 12u;
  let middle = ((high * (fraction & 0xfffu)) >> 1u) + (((significand & 0xfffu) * (fraction >> 12u)) >> 1u);
  return significand * whole + ((high * (fraction >> 12u)) >> 8u) + (middle >> 19u);
}

// (sine, cosine), by Taylor series about the nearest multiple of π/2.
fn _sinCos(angle: f32) -> vec2f {
  var r = abs(angle);
  var quadrant = 0u;
  if r > 0.785 {
    let turns = _turns(r);
    quadrant = (turns + 0x20000000u) >> 30u;
    // The half unit makes up for truncation, and keeps the cosine away from zero.
    r = (f32(bitcast<i32>(turns - (quadrant << 30u))) + 0.5) * 1.4629180792671596e-9;
  }
  let r2 = r * r;
  let s = r + r * r2 * (-1.0 / 6.0 + r2 * (1.0 / 120.0 + r2 * (-1.0 / 5040.0 + r2 * (1.0 / 362880.0))));
  let c = 1.0 + r2 * (-0.5 + r2 * (1.0 / 24.0 + r2 * (-1.0 / 720.0 + r2 * (1.0 / 40320.0))));
  let turned = select(vec2f(s, c), vec2f(c, -s), (quadrant & 1u) == 1u);
  let halfTurn = quadrant >= 2u;
  return select(turned, -turned, vec2<bool>(halfTurn != (angle < 0.0), halfTurn));
}

fn scalarSin(angle: f32) -> f32 {
  return _sinCos(angle).x;
}

fn scalarCos(angle: f32) -> f32 {
  return _sinCos(angle).y;
}

fn scalarTan(angle: f32) -> f32 {
  let sinCos = _sinCos(angle);
  return sinCos.x / sinCos.y;
}

fn scalarAsin(x: f32) -> f32 {
  let sine = clamp(x, -1.0, 1.0);
  return scalarAtan2(sine, sqrt((1.0 - sine) * (1.0 + sine)));
}

fn scalarAcos(x: f32) -> f32 {
  let cosine = clamp(x, -1.0, 1.0);
  return scalarAtan2(sqrt((1.0 - cosine) * (1.0 + cosine)), cosine);
}

fn scalarAtan2(y: f32, x: f32) -> f32 {
  let ratio = _divide(min(abs(x), abs(y)), max(abs(x), abs(y)));
  // Past tan(π/8), measuring from the diagonal keeps the Taylor series short.
  let nearDiagonal = ratio > 0.41421356;
  let t = select(ratio, (ratio - 1.0) / (ratio + 1.0), nearDiagonal);
  let t2 = t * t;
  let tail = 1.0 / 9.0 + t2 * (-1.0 / 11.0 + t2 * (1.0 / 13.0 - t2 * (1.0 / 15.0)));
  var angle = t + t * t2 * (-1.0 / 3.0 + t2 * (1.0 / 5.0 + t2 * (-1.0 / 7.0 + t2 * tail)));
  angle += select(0.0, 0.7853981633974483, nearDiagonal);
  angle = select(angle, 1.5707963267948966 - angle, abs(y) > abs(x));
  angle = select(angle, 3.141592653589793 - angle, x < 0.0);
  return select(angle, -angle, y < 0.0);
}
