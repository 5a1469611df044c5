fn ndcToScreen(ndc: vec2f, size: vec2f) -> vec2f {
  return vec2f(1.0 + ndc.x, 1.0 - ndc.y) * 0.5 * size;
}

fn screenToNdc(screen: vec2f, size: vec2f) -> vec2f {
  let empty = size == vec2f();
  return select((2.0 * screen - size) * vec2f(1.0, -1.0), vec2f(), empty) / select(size, vec2f(1.0), empty);
}

fn depthToViewDistance(projection: mat4x4f, depth: f32) -> f32 {
  let divisor = projection[2].z - depth * projection[2].w;
  if divisor == 0.0 {
    return F32_MAX;
  }
  return _divide(projection[3].z - depth * projection[3].w, divisor);
}

// The power of two that keeps the products of a plane's normal in range.
fn _normalScale(plane: vec4f) -> f32 {
  return select(_unitScale(_largest3(plane.xyz)), 1.0, all(plane.xyz == vec3f()));
}

// The line on which x / w and y / w are `ndc`, given as rows of a matrix. It points along up × right.
fn _pickLine(x: vec4f, y: vec4f, w: vec4f, ndc: vec2f) -> _Line {
  let xScale = _normalScale(x);
  let yScale = _normalScale(y);
  // The two planes are nearly parallel far off the screen, so the term of w with itself is left out.
  let first = _planesMeet((x - ndc.x * w) * xScale, y * yScale);
  let second = _planesMeet(x * xScale, ndc.y * w * yScale);
  return _Line(first.direction - second.direction, first.moment - second.moment);
}

fn rayFromViewProj(viewProj: mat4x4f, ndc: vec2f, reverseZ: bool) -> Ray {
  let rows = transpose(viewProj);
  let along = _normalize3(_pickLine(rows[0], rows[1], rows[3], ndc).direction);
  let nearPlane = select(rows[2], rows[3] - rows[2], reverseZ);
  let hasNear = any(nearPlane.xyz != vec3f());
  // With no near plane, the origin is the point of the line that is nearest to the world's.
  let start = select(vec4f(along, 0.0), nearPlane * _normalScale(nearPlane), hasNear);
  // On a reversed near plane z equals w, and the one that varies less makes a line that crosses it squarely.
  let usesZ = reverseZ && _largest3(rows[2].xyz) < _largest3(rows[3].xyz);
  let line = _pickLine(rows[0], rows[1], select(rows[3], rows[2], usesZ), ndc);
  let origin = _lineMeetsPlane(line, start);
  return Ray(
    select(origin.xyz, vec3f(), origin.w == 0.0) / select(origin.w, 1.0, origin.w == 0.0),
    select(along, -along, origin.w < 0.0),
    select(-F32_MAX, 0.0, hasNear),
    F32_MAX,
  );
}
