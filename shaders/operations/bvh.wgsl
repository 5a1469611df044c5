// Searches of a tree, for the kernels below and for users' shaders. src/structures/bvh/format.ts has the layout of a
// tree, and upload.ts that of the buffer. A caster supplies `_bvhLoad`, which reads a vector of the buffer, and the
// constants `_BVH_KIND`, `_BVH_INSTANCED` and `_BVH_STACK`.
//
// An instance's boxes and triangles are brought into world space, so a search holds under any matrix.

struct _BvhQuery {
  // For a point, its origin is the point and `tMax` is the farthest to look.
  ray: Ray,
  isRay: bool,
  stopsAtAny: bool,
  cullBackFaces: bool,
}

// The best answer so far.
struct _BvhFound {
  index: u32,
  instance: u32,
  // What the search minimises: a ray's `t`, or a point's distance.
  key: f32,
  // A ray's `u` and `v`, or the nearest point.
  detail: vec3f,
}

struct _BvhHit {
  index: u32,
  t: f32,
  u: f32,
  v: f32,
  instance: u32,
}

struct _BvhClosest {
  index: u32,
  point: vec3f,
  distance: f32,
  instance: u32,
}

// The tree that is being searched, and how it is placed.
struct _BvhSpace {
  // Where its nodes, leaves, ids and instances are.
  starts: vec4u,
  instance: u32,
  matrix: mat4x3f,
  isMirrored: bool,
}

const _BVH_NONE = 0xffffffffu;
// The index that a search gives if its loop was cut off, as lavapipe does after 65,535 turns.
const _BVH_UNFINISHED = 0xfffffffeu;
// On the stack, this bit marks an instance.
const _BVH_INSTANCE = 0x40000000u;

// Three vectors, as a column for each of four items.
fn _bvhColumns(at: u32) -> mat4x3f {
  return transpose(mat3x4f(bitcast<vec4f>(_bvhLoad(at)), bitcast<vec4f>(_bvhLoad(at + 1u)), bitcast<vec4f>(_bvhLoad(at + 2u))));
}

fn _bvhIsInInstance(space: _BvhSpace) -> bool {
  return _BVH_INSTANCED && space.instance != _BVH_NONE;
}

// Unfused and in one order, a vertex gets the same bits in each of its triangles, so that they stay watertight.
fn _bvhToWorld(m: mat4x3f, p: vec3f) -> vec3f {
  return _unfused(_unfused(_unfused(m[0] * p.x) + _unfused(m[1] * p.y)) + _unfused(m[2] * p.z)) + m[3];
}

// A stack entry: the link, and the least key of anything in its box, which is F32_MAX for nothing.
fn _bvhEntry(query: _BvhQuery, space: _BvhSpace, link: u32, box: Aabb) -> vec2u {
  let miss = vec2u(link, bitcast<u32>(F32_MAX));
  if link == 0u || box.min.x > box.max.x {
    return miss;
  }
  let ray = query.ray;
  var outline = _outlineAabb(ray.origin, box);
  if _bvhIsInInstance(space) {
    let m = space.matrix;
    let own = _outlineAabb(vec3f(), box);
    let sizes = mat3x3f(abs(m[0]), abs(m[1]), abs(m[2]));
    let terms = sizes * (abs(own.center) + own.halfExtents) + 0.25 * abs(m[3]);
    outline = _Outline(m * vec4f(own.center, 0.25) - 0.25 * ray.origin, sizes * own.halfExtents + 0x1p-19f * terms);
  } else if _BVH_INSTANCED {
    // The boxes of instances were fitted in f64, and here their triangles are placed in f32.
    outline.halfExtents += 0x1p-21f * max(abs(box.min), abs(box.max));
  }
  // The test of one item moves it by at most 12 units of rounding of its distance, and this allows 32.
  let grown = outline.halfExtents + 0x1p-18f * _largest3(abs(outline.center) + outline.halfExtents);
  if !query.isRay {
    return vec2u(link, bitcast<u32>(_divide(vec3Length(max(abs(outline.center) - grown, vec3f())), 0.25)));
  }
  // As on the CPU, the box is tested against the whole line, and only its depth against the range.
  let axis = _shearRay(ray).zAxis;
  let speed = 0.25 * _axisLast(ray.direction, axis).z;
  let middle = _axisLast(outline.center, axis).z;
  let reach = select(1.0, -1.0, speed < 0.0) * _axisLast(grown, axis).z;
  if _passesClear(0.125 * _rescale3(ray.direction), outline) || _divide(middle + reach, speed) < ray.tMin {
    return miss;
  }
  return vec2u(link, bitcast<u32>(_divide(middle - reach, speed)));
}

// The two entries, with the greater key first. Five of these make a sorting network for a node's four.
fn _bvhFarFirst(a: vec2u, b: vec2u) -> vec4u {
  return select(vec4u(a, b), vec4u(b, a), bitcast<f32>(a.y) < bitcast<f32>(b.y));
}

// Tests one item, whose floats are those of `a`, `b` and `c` in order. Gives the `detail` of a `_BvhFound`, and its `key` in w.
fn _bvhTest(query: _BvhQuery, space: _BvhSpace, a: vec3f, b: vec3f, c: vec3f) -> vec4f {
  let ray = query.ray;
  let miss = vec4f(0.0, 0.0, 0.0, F32_MAX);
  var point: vec3f;
  if _BVH_KIND == _BVH_SPHERES {
    if query.isRay {
      return vec4f(vec3f(), rayIntersectSphere(ray, vec4f(a, b.x)).t);
    }
    point = sphereClosestPoint(vec4f(a, b.x), ray.origin);
  } else if _BVH_KIND == _BVH_BOXES {
    if query.isRay {
      return vec4f(vec3f(), rayIntersectAabb(ray, Aabb(a, b)).t);
    }
    point = aabbClosestPoint(Aabb(a, b), ray.origin);
  } else {
    var v = mat3x3f(a, b, c);
    if _bvhIsInInstance(space) {
      v = mat3x3f(_bvhToWorld(space.matrix, a), _bvhToWorld(space.matrix, b), _bvhToWorld(space.matrix, c));
    }
    if query.isRay {
      let hit = rayIntersectTriangle(ray, v[0], v[1], v[2]);
      if hit.hit && query.cullBackFaces && (dot(triangleNormal(v[0], v[1], v[2]), ray.direction) > 0.0) != space.isMirrored {
        return miss;
      }
      return vec4f(hit.u, hit.v, 0.0, hit.t);
    }
    point = triangleClosestPoint(v[0], v[1], v[2], ray.origin);
  }
  let gap = vec3Length(point - ray.origin);
  return select(miss, vec4f(point, gap), gap <= ray.tMax);
}

fn _bvhVisitLeaf(query: _BvhQuery, space: _BvhSpace, leaf: u32, before: _BvhFound) -> _BvhFound {
  let at = space.starts.y + _BVH_KIND * leaf;
  let ids = _bvhLoad(space.starts.z + leaf);
  let a = _bvhColumns(at);
  let b = _bvhColumns(at + 3u);
  let c = _bvhColumns(at + select(0u, 6u, _BVH_KIND == _BVH_TRIANGLES));
  var found = before;
  for (var lane = 0u; lane < 4u; lane++) {
    let id = ids[lane];
    if id >= 0x80000000u {
      continue;
    }
    let tested = _bvhTest(query, space, a[lane], b[lane], c[lane]);
    let isFirst = space.instance < found.instance || (space.instance == found.instance && id < found.index);
    if tested.w < found.key || (tested.w == found.key && tested.w < F32_MAX && isFirst) {
      found = _BvhFound(id, space.instance, tested.w, tested.xyz);
    }
  }
  return found;
}

// A depth-first search that visits the nearest child first, and skips what cannot beat the best so far.
fn _bvhSearch(query: _BvhQuery) -> _BvhFound {
  let world = _BvhSpace(_bvhLoad(0u), _BVH_NONE, mat4x3f(), false);
  var space = world;
  var found = _BvhFound(_BVH_NONE, _BVH_NONE, F32_MAX, vec3f());
  var stack: array<vec2u, _BVH_STACK>;
  stack[0] = vec2u(0u, bitcast<u32>(-F32_MAX));
  var top = 1u;
  // The height of the stack below the entries of the instance that is being searched.
  var outside = 0u;
  while top > 0u {
    if _BVH_INSTANCED && top == outside {
      space = world;
      outside = 0u;
    }
    top--;
    var link = stack[top].x;
    let limit = min(min(found.key, query.ray.tMax), 0x1.fffffcp+127f);
    if bitcast<f32>(stack[top].y) > limit {
      continue;
    }
    if _BVH_INSTANCED && link >> 30u == 1u {
      let at = world.starts.w + 4u * (link - _BVH_INSTANCE);
      let mesh = _bvhLoad(at + 3u);
      space = _BvhSpace(_bvhLoad(mesh.x), link - _BVH_INSTANCE, _bvhColumns(at), mesh.y != 0u);
      outside = top;
      link = 0u;
    }
    var boxes = space.starts.x + 8u * link;
    var links: vec4u;
    if link < 0x80000000u {
      links = _bvhLoad(boxes + 6u);
    } else if _BVH_INSTANCED && space.instance == _BVH_NONE {
      // A leaf of instances holds their boxes, so it is read as a node is.
      let ids = _bvhLoad(space.starts.z + ~link);
      boxes = space.starts.y + 6u * ~link;
      links = select(ids | vec4u(_BVH_INSTANCE), vec4u(), ids >= vec4u(0x80000000u));
    } else {
      found = _bvhVisitLeaf(query, space, ~link, found);
      top = select(top, 0u, query.stopsAtAny && found.index != _BVH_NONE);
      continue;
    }
    let low = _bvhColumns(boxes);
    let high = _bvhColumns(boxes + 3u);
    let first = _bvhFarFirst(_bvhEntry(query, space, links.x, Aabb(low[0], high[0])), _bvhEntry(query, space, links.y, Aabb(low[1], high[1])));
    let second = _bvhFarFirst(_bvhEntry(query, space, links.z, Aabb(low[2], high[2])), _bvhEntry(query, space, links.w, Aabb(low[3], high[3])));
    let far = _bvhFarFirst(first.xy, second.xy);
    let near = _bvhFarFirst(first.zw, second.zw);
    let middle = _bvhFarFirst(far.zw, near.xy);
    // Each entry is written with no branch, and the stack grows over it only if it is within the limit.
    stack[top] = far.xy;
    top += u32(bitcast<f32>(far.y) <= limit);
    stack[top] = middle.xy;
    top += u32(bitcast<f32>(middle.y) <= limit);
    stack[top] = middle.zw;
    top += u32(bitcast<f32>(middle.w) <= limit);
    stack[top] = near.zw;
    top += u32(bitcast<f32>(near.w) <= limit);
  }
  found.index = select(found.index, _BVH_UNFINISHED, top > 0u);
  return found;
}

fn _bvhNearestHit(ray: Ray, cullBackFaces: bool) -> _BvhHit {
  let found = _bvhSearch(_BvhQuery(ray, true, false, cullBackFaces));
  return _BvhHit(found.index, found.key, found.detail.x, found.detail.y, found.instance);
}

// The index of any item that the ray hits.
fn _bvhAnyHit(ray: Ray, cullBackFaces: bool) -> u32 {
  return _bvhSearch(_BvhQuery(ray, true, true, cullBackFaces)).index;
}

fn _bvhClosestPoint(p: vec3f, maxDistance: f32) -> _BvhClosest {
  let found = _bvhSearch(_BvhQuery(Ray(p, vec3f(), 0.0, maxDistance), false, false, false));
  return _BvhClosest(found.index, found.detail, found.key, found.instance);
}

// @param cullBackFaces: u32
// @read tree: vec4u
// @read queries: Ray per element
// @write index: u32 per element
// @write t: f32 per element
// @write u: f32 per element
// @write v: f32 per element
// @write instance: u32 per element
fn _bvhCastRays(group: u32, lane: u32) {
  let i = group * _WORKGROUP_SIZE + lane;
  if i >= _count() {
    return;
  }
  var hit = _BvhHit(_BVH_NONE, F32_MAX, 0.0, 0.0, _BVH_NONE);
  if _isSoundRay(_bits_queries(i)) {
    hit = _bvhNearestHit(_load_queries(i), _params.cullBackFaces != 0u);
  }
  _store_index(i, hit.index);
  _store_t(i, hit.t);
  _store_u(i, hit.u);
  _store_v(i, hit.v);
  _store_instance(i, hit.instance);
}

// @param cullBackFaces: u32
// @read tree: vec4u
// @read queries: Ray per element
// @write index: u32 per element - 1 for a hit and 0 for a miss
fn _bvhCastRaysAny(group: u32, lane: u32) {
  let i = group * _WORKGROUP_SIZE + lane;
  if i >= _count() {
    return;
  }
  var index = _BVH_NONE;
  if _isSoundRay(_bits_queries(i)) {
    index = _bvhAnyHit(_load_queries(i), _params.cullBackFaces != 0u);
  }
  _store_index(i, select(u32(index != _BVH_NONE), index, index == _BVH_UNFINISHED));
}

// @param maxDistance: f32
// @read tree: vec4u
// @read queries: vec3f per element
// @write index: u32 per element
// @write point: vec3f per element
// @write distance: f32 per element
// @write instance: u32 per element
fn _bvhFindClosest(group: u32, lane: u32) {
  let i = group * _WORKGROUP_SIZE + lane;
  if i >= _count() {
    return;
  }
  var closest = _BvhClosest(_BVH_NONE, vec3f(), F32_MAX, _BVH_NONE);
  let w = _bits_queries(i);
  if _isBounded(w[0], w[1], w[2]) {
    closest = _bvhClosestPoint(_load_queries(i), _params.maxDistance);
  }
  _store_index(i, closest.index);
  _store_point(i, closest.point);
  _store_distance(i, closest.distance);
  _store_instance(i, closest.instance);
}
