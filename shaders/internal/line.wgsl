// A line in Plücker's coordinates.
struct _Line {
  direction: vec3f,
  moment: vec3f,
}

fn _planesMeet(a: vec4f, b: vec4f) -> _Line {
  return _Line(cross(b.xyz, a.xyz), a.w * b.xyz - b.w * a.xyz);
}

// The homogeneous point where they meet.
fn _lineMeetsPlane(line: _Line, plane: vec4f) -> vec4f {
  return vec4f(cross(line.moment, plane.xyz) - plane.w * line.direction, dot(plane.xyz, line.direction));
}
