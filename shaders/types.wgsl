struct Aabb {
  min: vec3f,
  max: vec3f,
}

struct Obb {
  center: vec3f,
  halfExtents: vec3f,
  rotation: vec4f,
}

struct Capsule {
  a: vec3f,
  b: vec3f,
  radius: f32,
}

struct Ray {
  origin: vec3f,
  direction: vec3f,
  tMin: f32,
  tMax: f32,
}

struct RayHit {
  hit: bool,
  t: f32,
}

struct TriangleHit {
  hit: bool,
  t: f32,
  u: f32,
  v: f32,
}

struct RaySpan {
  hit: bool,
  t: f32,
  tExit: f32,
}

struct Frustum {
  planes: array<vec4f, 6>,
}
