struct TetrahedronSlice {
  cornerCount: u32,
  corners: array<vec3f, 4>,
  normal: vec3f,
}

// The edges that a hyperplane cuts, in order, each as its lower and its upper vertex.
struct _CutEdges {
  count: u32,
  lows: vec4u,
  highs: vec4u,
}

fn _scaledEdge(start: vec4f, end: vec4f) -> vec4f {
  let edge = end - start;
  return edge * _unitScale(max(_largest3(edge.xyz), abs(edge.w)));
}

// The 4D cross product of the edges from the first column, at some positive scale.
fn _crossOfEdges(vertices: mat4x4f) -> vec4f {
  let u = _scaledEdge(vertices[0], vertices[1]);
  let v = _scaledEdge(vertices[0], vertices[2]);
  let t = _scaledEdge(vertices[0], vertices[3]);
  let base = cross(v.xyz, t.xyz);
  return vec4f(cross(u.xyz, v.w * t.xyz - t.w * v.xyz) - u.w * base, dot(u.xyz, base));
}

fn tetrahedronNormal(a: vec4f, b: vec4f, c: vec4f, d: vec4f) -> vec4f {
  return _normalize4(_crossOfEdges(mat4x4f(a, b, c, d)));
}

// A bit for each vertex above the hyperplane, and from bit 4 on for each that is on it.
fn _sliceSides(vertices: mat4x4f, sliceOffset: f32) -> u32 {
  let w = transpose(vertices)[3];
  let bits = vec4u(1u, 2u, 4u, 8u);
  return dot(vec4u(w > vec4f(sliceOffset)), bits) | (dot(vec4u(w == vec4f(sliceOffset)), bits) << 4u);
}

fn _cutEdges(sides: u32) -> _CutEdges {
  let above = sides & 15u;
  let on = sides >> 4u;
  let aboveCount = countOneBits(above);
  // (i, j, k, l) is always an even permutation, so the winding follows the tetrahedron's own.
  let i = firstTrailingBit(select(above, ~above, aboveCount == 3u));
  let j = select(i ^ 1u, firstLeadingBit(above), aboveCount == 2u);
  let k = i ^ ((i ^ j) % 3u + 1u);
  let l = i ^ j ^ k;
  if aboveCount == 1u {
    return _CutEdges(3u, vec4u(j, k, l, l), vec4u(i));
  }
  if aboveCount == 3u && on == 0u {
    return _CutEdges(3u, vec4u(i), vec4u(j, l, k, k));
  }
  // Both edges from a vertex on the hyperplane are cut at that vertex, which is listed once.
  if aboveCount == 2u && (above | on) != 15u {
    return _CutEdges(4u - countOneBits(on), vec4u(k, l, select(l, k, on == (1u << l)), k), vec4u(i, i, j, j));
  }
  return _CutEdges();
}

// The polygon whose corners are where the hyperplane cuts `edges`.
fn _sliceAlong(vertices: mat4x4f, sliceOffset: f32, edges: _CutEdges) -> TetrahedronSlice {
  if edges.count == 0u {
    return TetrahedronSlice();
  }
  var columns = vertices;
  var lows = edges.lows;
  var highs = edges.highs;
  // The array stands alone, since Direct3D's older compiler cannot store into a struct at a computed index.
  var corners: array<vec3f, 4>;
  // One piece of code cuts every edge, from its lower end, so that neighbours get the same bits.
  for (var slot = 0u; slot < edges.count; slot++) {
    let low = columns[lows[slot]];
    let rise = columns[highs[slot]] - low;
    corners[slot] = low.xyz + saturate(_divide(sliceOffset - low.w, rise.w)) * rise.xyz;
  }
  return TetrahedronSlice(edges.count, corners, _normalize3(_crossOfEdges(vertices).xyz));
}

fn tetrahedronSlice(a: vec4f, b: vec4f, c: vec4f, d: vec4f, sliceOffset: f32) -> TetrahedronSlice {
  let vertices = mat4x4f(a, b, c, d);
  return _sliceAlong(vertices, sliceOffset, _cutEdges(_sliceSides(vertices, sliceOffset)));
}
