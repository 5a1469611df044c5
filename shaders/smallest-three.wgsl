fn packQuatSmallestThree(q: vec4f) -> u32 {
  // The largest component goes last. Of equal ones, it is the later.
  var sorted = q;
  var fromEnd = 0;
  if abs(q.z) > abs(sorted.w) {
    sorted = q.xywz;
    fromEnd = 1;
  }
  if abs(q.y) > abs(sorted.w) {
    sorted = q.xzwy;
    fromEnd = 2;
  }
  if abs(q.x) > abs(sorted.w) {
    sorted = q.yzwx;
    fromEnd = 3;
  }
  let scaled = _normalize4(sorted) * (sign(sorted.w) * 1.4142135623730951);
  let codes = _toNorm(clamp(scaled, vec4f(-1.0), vec4f(1.0)), vec4f(512.0));
  return _joinFields(vec4i(codes.xyz, fromEnd), vec4u(vec3u(10u), 2u));
}

fn unpackQuatSmallestThree(code: u32) -> vec4f {
  let kept = _signedFields(code, vec3u(0u, 10u, 20u).xyzz, 10u).xyz;
  // In integers, nothing is lost where the difference cancels.
  let restored = sqrt(f32(max(2 * 511 * 511 - dot(kept, kept), 0)));
  let q = _normalize4(vec4f(vec3f(kept), restored));
  let fromEnd = code >> 30u;
  return select(select(q, q.xywz, fromEnd == 1u), select(q.xwyz, q.wxyz, fromEnd == 3u), fromEnd >= 2u);
}
