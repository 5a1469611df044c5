// Where two of the angles meet the near plane.
fn _nearCorner(across: f32, upward: f32, near: f32) -> vec2f {
  return near * vec2f(scalarTan(across), scalarTan(upward));
}

fn mat4FieldOfViewWebGPU(left: f32, right: f32, down: f32, up: f32, near: f32, far: f32) -> mat4x4f {
  return _offAxis(-_nearCorner(left, down, near), _nearCorner(right, up, near), near, far, 0.0, 1.0);
}

fn mat4FieldOfViewReverseZ(left: f32, right: f32, down: f32, up: f32, near: f32, far: f32) -> mat4x4f {
  return _offAxis(-_nearCorner(left, down, near), _nearCorner(right, up, near), near, far, 1.0, 0.0);
}

fn mat4FieldOfViewGL(left: f32, right: f32, down: f32, up: f32, near: f32, far: f32) -> mat4x4f {
  return _offAxis(-_nearCorner(left, down, near), _nearCorner(right, up, near), near, far, -1.0, 1.0);
}

fn mat4ObliqueNear(projection: mat4x4f, plane: vec4f, reverseZ: bool) -> mat4x4f {
  let rows = transpose(projection);
  let zoom = vec2f(rows[0].x, rows[1].y);
  let volume = rows[2].z * rows[3].w - rows[2].w * rows[3].z;
  if any(zoom == vec2f()) || volume == 0.0 || plane.z * rows[3].w - plane.w * rows[3].z >= 0.0 {
    return projection;
  }
  let slope = plane.xy / zoom;
  // The z and w of the far corners, in view space.
  let farPlane = select(rows[2].zw - rows[3].zw, rows[2].zw, reverseZ);
  let corner = vec2f(-farPlane.y, farPlane.x) / volume;
  let sideways = abs(slope.x) + abs(slope.y) - dot(slope.x * rows[0].zw + slope.y * rows[1].zw, corner);
  let reach = sideways + dot(plane.zw, corner);
  // Reversed depth is w × reach less the plane, over the reach. The terms that would cancel are left out.
  let rest = rows[3].zw * (sideways + plane.wz * corner.yx) - plane.zw * rows[3].wz * corner.yx;
  let reversed = vec4f(-plane.xy, select(rows[3].zw - plane.zw, rest, reach > 0.0));
  let depth = select(plane, reversed, reverseZ) / select(1.0, reach, reach > 0.0);
  return transpose(mat4x4f(rows[0], rows[1], depth, rows[3]));
}
