// Searches of a tree, for the kernels below and for users' shaders. src/structures/bvh/offsets.ts has the layout of a
// tree, and gpu/upload.ts that of the buffer. A caster supplies the constants `_BVH_KIND` and `_BVH_INSTANCED`, and two
// functions that read the buffer: `_bvhLoad(at)` gives a vector, and `_bvhWord(at, lane)` one word of it.
//
// A search cycles the world's axes so that its ray runs mostly along z. That costs nothing, since each axis of a node or
// a leaf is a vector of its own. An instance's boxes and triangles are brought into those axes, which holds under any matrix.

struct _BvhQuery {
  // In the search's axes. A point is the origin of a ray along z, whose `tMax` is the farthest to look.
  ray: Ray,
  // Which of the world's axes are the search's x, y and z.
  axes: vec3u,
  // The direction's x and y over its z.
  slope: vec2f,
  // The greatest `t` at which the way that the ray has gone along z does not overflow.
  longest: f32,
  isRay: bool,
  stopsAtAny: bool,
  cullBackFaces: bool,
  mask: u32,
}

// The best answer so far.
struct _BvhFound {
  index: u32,
  instance: u32,
  // What the search minimises: a ray's `t`, or a point's distance.
  key: f32,
  // A ray's `u` and `v`, or the nearest point.
  detail: vec3f,
  // The item's leaf and lane, as one number. A compiler drops it from a search whose normal is not asked for.
  slot: u32,
}

struct _BvhHit {
  index: u32,
  t: f32,
  u: f32,
  v: f32,
  instance: u32,
  slot: u32,
}

struct _BvhClosest {
  index: u32,
  point: vec3f,
  distance: f32,
  instance: u32,
}

// The vector at the start of a tree, which holds the addresses of its parts. Its nodes come next.
struct _BvhHeader {
  leaves: u32,
  ids: u32,
  instances: u32,
  masks: u32,
}

// An instance's vertex p is at `vec4f(p, 1.0) * rows + anchor`.
struct _BvhPlacement {
  rows: mat3x4f,
  anchor: vec3f,
  isMirrored: bool,
}

// Four boxes as the query sees them, with a column for each axis. They are measured from its origin, along the way that
// its ray goes on each axis, and at an eighth of their size, so that no sum or difference overflows.
struct _BvhBoxes {
  near: mat3x4f,
  far: mat3x4f,
}

// A child that is yet to be searched.
struct _BvhEntry {
  link: u32,
  // In the measure of `_BvhBoxes`, the least z or the least distance of anything in it. It is F32_MAX for nothing.
  bound: f32,
}

const _BVH_NONE = 0xffffffffu;
// The link to an instance is its index plus this.
const _BVH_INSTANCE = 0x40000000u;
// The address of the tree that is searched.
const _BVH_WORLD = 0u;
const _BVH_EIGHTH = 0.125f;

// Addresses count vectors, where the offsets count words.
const _BVH_NODE_VECTORS = u32(_BVH_NODE_WORDS / _BVH_LANES);
const _BVH_POINT_VECTORS = u32(_BVH_POINT_WORDS / _BVH_LANES);
const _BVH_HIGH_VECTOR = u32(_BVH_HIGH / _BVH_LANES);
const _BVH_LINKS_VECTOR = u32(_BVH_LINKS / _BVH_LANES);
const _BVH_RADIUS_VECTOR = u32(_BVH_RADIUS / _BVH_LANES);

// A refit may link a tree again, so the stack has room for the deepest tree, and for a leaf of instances and the deepest
// mesh below that. It has one entry more than that needs, since Mesa's compiler for Adreno keeps up to 64 in registers,
// as AMD's does a few dozen. That would leave room for far fewer invocations at once.
const _BVH_STACK = 2 + (_BVH_LANES - 1) * select(_BVH_MOST_LEVELS, 2 * _BVH_MOST_LEVELS + 1, _BVH_INSTANCED);

fn _bvhVectors(at: vec3u) -> mat3x4f {
  return mat3x4f(bitcast<vec4f>(_bvhLoad(at.x)), bitcast<vec4f>(_bvhLoad(at.y)), bitcast<vec4f>(_bvhLoad(at.z)));
}

fn _bvhPoint(at: vec3u, lane: u32) -> vec3f {
  return bitcast<vec3f>(vec3u(_bvhWord(at.x, lane), _bvhWord(at.y, lane), _bvhWord(at.z, lane)));
}

fn _bvhIsLeaf(link: u32) -> bool {
  return link > _BVH_INDEX_BITS;
}

fn _bvhHeaderOf(tree: u32) -> _BvhHeader {
  let header = _bvhLoad(tree);
  return _BvhHeader(header.x, header.y, header.z, header.w);
}

// The address of the first row of an instance's matrix.
fn _bvhRowsOf(instance: u32) -> u32 {
  return _bvhHeaderOf(_BVH_WORLD).instances + _BVH_INSTANCE_VECTORS * instance;
}

fn _bvhRestOf(instance: u32) -> u32 {
  return _bvhRowsOf(instance) + _BVH_INSTANCE_REST_VECTOR;
}

fn _bvhMeshOf(instance: u32) -> u32 {
  return _bvhWord(_bvhRestOf(instance), _BVH_INSTANCE_MESH_LANE) >> 1u;
}

fn _bvhIsMirrored(instance: u32) -> bool {
  return (_bvhWord(_bvhRestOf(instance), _BVH_INSTANCE_MESH_LANE) & 1u) != 0u;
}

fn _bvhSees(mask: u32, instance: u32) -> bool {
  return (mask & _bvhWord(_bvhHeaderOf(_BVH_WORLD).masks + instance / _BVH_LANES, instance % _BVH_LANES)) != 0u;
}

// Far from the world's origin, f32 would round a vertex by more than the size of its triangle. So on each axis where the
// query's origin is within a factor of two of the translation, that is the anchor, and the matrix keeps only what f32
// dropped from it. By Sterbenz's lemma the origin less the anchor is exact, so instances that abut still do.
fn _bvhPlace(query: _BvhQuery, instance: u32) -> _BvhPlacement {
  let at = _bvhRowsOf(instance);
  let rows = _bvhVectors(at + query.axes);
  let dropped = bitcast<vec3f>(_bvhLoad(at + _BVH_INSTANCE_REST_VECTOR).xyz);
  let origin = query.ray.origin;
  let translation = transpose(rows)[3];
  let isNear = abs(0.5 * origin - 0.5 * translation) <= 0.5 * min(abs(origin), abs(translation));
  let shift = select(translation, _axisLast(dropped, query.axes.z), isNear);
  let anchored = mat3x4f(vec4f(rows[0].xyz, shift.x), vec4f(rows[1].xyz, shift.y), vec4f(rows[2].xyz, shift.z));
  return _BvhPlacement(anchored, select(vec3f(), translation, isNear), _bvhIsMirrored(instance));
}

// Unfused and in one order, a vertex gets the same bits in each of its triangles, so that they stay watertight.
fn _bvhTransform(rows: mat3x4f, p: vec3f) -> vec3f {
  let m = transpose(rows);
  return _unfused(_unfused(_unfused(m[0] * p.x) + _unfused(m[1] * p.y)) + _unfused(m[2] * p.z)) + m[3];
}

// What takes a length along each axis to the measure of `_BvhBoxes`. It rounds nothing.
fn _bvhScales(query: _BvhQuery) -> vec3f {
  return select(vec3f(_BVH_EIGHTH), vec3f(-_BVH_EIGHTH), query.ray.direction < vec3f());
}

// A `t` or a distance as an entry's bound. It is always below F32_MAX.
fn _bvhBoundAt(query: _BvhQuery, key: f32) -> f32 {
  return _BVH_EIGHTH * (clamp(key, -query.longest, query.longest) * abs(query.ray.direction.z));
}

fn _bvhFaces(query: _BvhQuery, at: vec3u) -> mat3x4f {
  let faces = _bvhVectors(at);
  let scales = _bvhScales(query);
  let origin = scales * query.ray.origin;
  return mat3x4f(scales.x * faces[0] - origin.x, scales.y * faces[1] - origin.y, scales.z * faces[2] - origin.z);
}

fn _bvhBoxesAt(query: _BvhQuery, at: u32) -> _BvhBoxes {
  let low = at + query.axes;
  let high = low + _BVH_HIGH_VECTOR;
  let isReversed = query.ray.direction < vec3f();
  return _BvhBoxes(_bvhFaces(query, select(low, high, isReversed)), _bvhFaces(query, select(high, low, isReversed)));
}

// A column for each axis, which is its number times those of the lanes.
fn _bvhOuter(axes: vec3f, lanes: vec4f) -> mat3x4f {
  return mat3x4f(axes.x * lanes, axes.y * lanes, axes.z * lanes);
}

// The boxes around four of an instance's. Placing a vertex or a center rounds by under 8 units of 2^-23 of its terms,
// which may be far larger than their sum. Those of the centers are allowed 16 here, and `_bvhBounds` covers the rest.
fn _bvhPlacedBoxesAt(query: _BvhQuery, at: u32, placement: _BvhPlacement) -> _BvhBoxes {
  let m = transpose(placement.rows);
  let scales = _bvhScales(query);
  let offset = scales * m[3] - scales * (query.ray.origin - placement.anchor);
  var centers = _bvhOuter(offset, vec4f(1.0));
  var halves = mat3x4f();
  for (var axis = 0u; axis < 3u; axis++) {
    let low = 0.5 * bitcast<vec4f>(_bvhLoad(at + axis));
    let high = 0.5 * bitcast<vec4f>(_bvhLoad(at + _BVH_HIGH_VECTOR + axis));
    let column = scales * m[axis];
    centers += _bvhOuter(column, low + high);
    halves += _bvhOuter(abs(column), high - low + 0x1p-19f * abs(low + high));
  }
  return _BvhBoxes(centers - halves, centers + halves);
}

fn _bvhMost(a: vec4f, b: vec4f, c: vec4f) -> vec4f {
  return max(max(a, b), c);
}

// The bound of each box.
//
// No box is lost to rounding. Count in units of 2^-23 of the box's reach, which is its farthest face from the origin.
// The test of one item moves it by at most 12 units of a distance that is under twice the reach, and takes a hit that is
// 8 units past the range. A slope is wrong by 2.5, placing by 8, and a gap below rounds by 3. The margin is 64.
fn _bvhBounds(query: _BvhQuery, boxes: _BvhBoxes) -> vec4f {
  let near = boxes.near;
  let far = boxes.far;
  let margin = 0x1p-17f * max(_bvhMost(-near[0], -near[1], -near[2]), _bvhMost(far[0], far[1], far[2]));
  if !query.isRay {
    let gaps = transpose(mat3x4f(_bvhMost(near[0], -far[0], vec4f()), _bvhMost(near[1], -far[1], vec4f()), _bvhMost(near[2], -far[2], vec4f())));
    // A nearest point also rounds by its own coordinates. Those of an instance's are among the terms of placing it.
    let rounding = select(0x1p-21f * (_BVH_EIGHTH * _largest3(query.ray.origin)), 0.0, _BVH_INSTANCED);
    return vec4f(vec3Length(gaps[0]), vec3Length(gaps[1]), vec3Length(gaps[2]), vec3Length(gaps[3])) - (margin + rounding);
  }
  // The ray's line misses a box if it leaves one slab before it enters another. Each such gap is multiplied out, so that
  // nothing is divided by a slope, which may be 0.
  let slope = abs(query.slope);
  let ahead = _bvhMost(near[0] - slope.x * far[2], near[1] - slope.y * far[2], slope.y * near[0] - slope.x * far[1]);
  let passed = _bvhMost(slope.x * near[2] - far[0], slope.y * near[2] - far[1], slope.x * near[1] - slope.y * far[0]);
  // Only z is held to the range. The `t` of a triangle that is seen edge-on may be anywhere between its corners' z.
  let behind = _bvhBoundAt(query, query.ray.tMin) - far[2];
  return select(vec4f(F32_MAX), near[2] - margin, _bvhMost(ahead, passed, behind) <= margin);
}

fn _bvhOrder(farther: ptr<function, _BvhEntry>, nearer: ptr<function, _BvhEntry>) {
  let a = *farther;
  let b = *nearer;
  let swaps = a.bound < b.bound;
  *farther = _BvhEntry(select(a.link, b.link, swaps), select(a.bound, b.bound, swaps));
  *nearer = _BvhEntry(select(b.link, a.link, swaps), select(b.bound, a.bound, swaps));
}

// Four children, the farthest first. A link of 0 is no child.
fn _bvhSort(links: vec4u, linkedBounds: vec4f) -> array<_BvhEntry, 4> {
  let bounds = select(linkedBounds, vec4f(F32_MAX), links == vec4u());
  var a = _BvhEntry(links.x, bounds.x);
  var b = _BvhEntry(links.y, bounds.y);
  var c = _BvhEntry(links.z, bounds.z);
  var d = _BvhEntry(links.w, bounds.w);
  _bvhOrder(&a, &b);
  _bvhOrder(&c, &d);
  _bvhOrder(&a, &c);
  _bvhOrder(&b, &d);
  _bvhOrder(&b, &c);
  return array(a, b, c, d);
}

// The children of a node or, as it holds their boxes, the instances in a leaf of the world's tree.
fn _bvhChildren(query: _BvhQuery, tree: u32, instance: u32, link: u32) -> array<_BvhEntry, 4> {
  let world = _bvhHeaderOf(_BVH_WORLD);
  let areInstances = _BVH_INSTANCED && _bvhIsLeaf(link);
  let at = select(tree + _BVH_BUFFER_HEADER_VECTORS + _BVH_NODE_VECTORS * link, world.leaves + _BVH_BOXES * ~link, areInstances);
  var boxes: _BvhBoxes;
  if _BVH_INSTANCED && instance != _BVH_NONE {
    boxes = _bvhPlacedBoxesAt(query, at, _bvhPlace(query, instance));
  } else {
    boxes = _bvhBoxesAt(query, at);
  }
  let bounds = _bvhBounds(query, boxes);
  // These are loaded last, so that they hold no registers while the boxes do.
  var links = _bvhLoad(select(at + _BVH_LINKS_VECTOR, world.ids + ~link, areInstances));
  if areInstances {
    links = select(links + _BVH_INSTANCE, vec4u(), links > vec4u(_BVH_INDEX_BITS));
  }
  return _bvhSort(links, bounds);
}

// Each test of an item gives the `detail` of a `_BvhFound`, and its `key` in w.
fn _bvhMiss() -> vec4f {
  // naga loses the device if a constant vector has `vec3f()` in it.
  return vec4f(0.0, 0.0, 0.0, F32_MAX);
}

fn _bvhTestPoint(ray: Ray, point: vec3f) -> vec4f {
  let gap = vec3Length(point - ray.origin);
  return select(_bvhMiss(), vec4f(point, gap), gap <= ray.tMax);
}

fn _bvhTestSphere(query: _BvhQuery, at: u32, lane: u32) -> vec4f {
  let sphere = vec4f(_bvhPoint(at + query.axes, lane), bitcast<f32>(_bvhWord(at + _BVH_RADIUS_VECTOR, lane)));
  if query.isRay {
    return vec4f(vec3f(), rayIntersectSphere(query.ray, sphere).t);
  }
  return _bvhTestPoint(query.ray, sphereClosestPoint(sphere, query.ray.origin));
}

fn _bvhTestBox(query: _BvhQuery, at: u32, lane: u32) -> vec4f {
  let box = Aabb(_bvhPoint(at + query.axes, lane), _bvhPoint(at + _BVH_HIGH_VECTOR + query.axes, lane));
  if query.isRay {
    return vec4f(vec3f(), rayIntersectAabb(query.ray, box).t);
  }
  return _bvhTestPoint(query.ray, aabbClosestPoint(box, query.ray.origin));
}

fn _bvhCorner(query: _BvhQuery, placement: _BvhPlacement, at: u32, lane: u32) -> vec3f {
  if _BVH_INSTANCED {
    return _bvhTransform(placement.rows, _bvhPoint(at + vec3u(0u, 1u, 2u), lane));
  }
  return _bvhPoint(at + query.axes, lane);
}

fn _bvhTestTriangle(query: _BvhQuery, placement: _BvhPlacement, at: u32, lane: u32) -> vec4f {
  let a = _bvhCorner(query, placement, at, lane);
  let b = _bvhCorner(query, placement, at + _BVH_POINT_VECTORS, lane);
  let c = _bvhCorner(query, placement, at + 2u * _BVH_POINT_VECTORS, lane);
  var ray = query.ray;
  ray.origin -= placement.anchor;
  if !query.isRay {
    return _bvhTestPoint(ray, triangleClosestPoint(a, b, c, ray.origin)) + vec4f(placement.anchor, 0.0);
  }
  let hit = _intersectSheared(_ShearedRay(ray.origin, 2u, query.slope, ray.direction.z, ray.tMin, ray.tMax), a, b, c);
  if hit.hit && query.cullBackFaces && (dot(triangleNormal(a, b, c), ray.direction) > 0.0) != placement.isMirrored {
    return _bvhMiss();
  }
  return vec4f(hit.u, hit.v, 0.0, hit.t);
}

fn _bvhVisitLeaf(query: _BvhQuery, tree: u32, instance: u32, leaf: u32, before: _BvhFound) -> _BvhFound {
  let header = _bvhHeaderOf(tree);
  let at = header.leaves + _BVH_KIND * leaf;
  var placement: _BvhPlacement;
  if _BVH_INSTANCED {
    placement = _bvhPlace(query, instance);
  }
  var found = before;
  for (var lane = 0u; lane < _BVH_LANES; lane++) {
    let id = _bvhWord(header.ids + leaf, lane);
    if id > _BVH_INDEX_BITS {
      continue;
    }
    var tested: vec4f;
    if _BVH_KIND == _BVH_SPHERES {
      tested = _bvhTestSphere(query, at, lane);
    } else if _BVH_KIND == _BVH_BOXES {
      tested = _bvhTestBox(query, at, lane);
    } else {
      tested = _bvhTestTriangle(query, placement, at, lane);
    }
    let isFirst = instance < found.instance || (instance == found.instance && id < found.index);
    if tested.w < found.key || (tested.w == found.key && tested.w < F32_MAX && isFirst) {
      found = _BvhFound(id, instance, tested.w, tested.xyz, _BVH_LANES * leaf + lane);
    }
  }
  return found;
}

// A depth-first search that visits the nearest child first, and skips what cannot beat the best so far. If `canFind` is
// false, it ends at once.
fn _bvhSearch(query: _BvhQuery, canFind: bool) -> _BvhFound {
  let nothing = _BvhEntry(0u, F32_MAX);
  var tree = _BVH_WORLD;
  var instance = _BVH_NONE;
  var found = _BvhFound(_BVH_NONE, _BVH_NONE, F32_MAX, vec3f(), 0u);
  var limit = _bvhBoundAt(query, query.ray.tMax);
  // The nearest child never goes on the stack. The search ends when it takes the empty entry from the bottom.
  var next = _BvhEntry(0u, -F32_MAX);
  var stack: array<_BvhEntry, _BVH_STACK>;
  stack[0] = nothing;
  var top = u32(canFind);
  // The height of the stack below the entries of the instance that is being searched.
  var outside = 0u;
  while top > 0u {
    if next.bound > limit {
      if _BVH_INSTANCED && top == outside {
        tree = _BVH_WORLD;
        instance = _BVH_NONE;
      }
      top--;
      next = stack[top];
    }
    if next.bound > limit {
      continue;
    }
    var link = next.link;
    if _BVH_INSTANCED && link >= _BVH_INSTANCE && !_bvhIsLeaf(link) {
      if !_bvhSees(query.mask, link - _BVH_INSTANCE) {
        next = nothing;
        continue;
      }
      instance = link - _BVH_INSTANCE;
      tree = _bvhMeshOf(instance);
      outside = top;
      link = 0u;
    }
    if _bvhIsLeaf(link) && (!_BVH_INSTANCED || instance != _BVH_NONE) {
      found = _bvhVisitLeaf(query, tree, instance, ~link, found);
      limit = min(limit, _bvhBoundAt(query, found.key));
      next = nothing;
      top = select(top, 0u, query.stopsAtAny && found.index != _BVH_NONE);
      continue;
    }
    let children = _bvhChildren(query, tree, instance, link);
    // Each entry is written with no branch, and the stack grows over it only if it is within the limit.
    stack[top] = children[0];
    top += u32(children[0].bound <= limit);
    stack[top] = children[1];
    top += u32(children[1].bound <= limit);
    stack[top] = children[2];
    top += u32(children[2].bound <= limit);
    next = children[3];
  }
  found.index = select(found.index, _BVH_UNFINISHED, top > 0u);
  return found;
}

// `words` are the ray's own. Unused slots are often zeros or NaN, and such a ray ends before the root.
fn _bvhCast(ray: Ray, words: array<u32, 8>, stopsAtAny: bool, cullBackFaces: bool, mask: u32) -> _BvhHit {
  let sheared = _shearRay(ray);
  let axis = sheared.zAxis;
  let cycled = Ray(_axisLast(ray.origin, axis), _axisLast(ray.direction, axis), ray.tMin, ray.tMax);
  let axes = vec3u(_axisLast(vec3f(0.0, 1.0, 2.0), axis));
  let longest = _divide(0x1p127f, abs(sheared.directionZ));
  let query = _BvhQuery(cycled, axes, sheared.slope, longest, true, stopsAtAny, cullBackFaces, mask);
  let found = _bvhSearch(query, _canHit(ray, words, _BVH_KIND != _BVH_TRIANGLES));
  return _BvhHit(found.index, found.key, found.detail.x, found.detail.y, found.instance, found.slot);
}

fn _bvhNearest(p: vec3f, words: array<u32, 3>, maxDistance: f32, mask: u32) -> _BvhClosest {
  let ray = Ray(p, vec3f(0.0, 0.0, 1.0), 0.0, maxDistance);
  let query = _BvhQuery(ray, vec3u(0u, 1u, 2u), vec2f(), F32_MAX, false, false, false, mask);
  let found = _bvhSearch(query, _isBounded(words[0], words[1], words[2]) && maxDistance >= 0.0);
  return _BvhClosest(found.index, found.detail, found.key, found.instance);
}

// The next two are for users' shaders, which have only floats. WGSL does not promise that those keep a NaN's bits.

fn _bvhCastRay(ray: Ray, stopsAtAny: bool, cullBackFaces: bool, mask: u32) -> _BvhHit {
  let o = bitcast<vec3u>(ray.origin);
  let d = bitcast<vec3u>(ray.direction);
  return _bvhCast(ray, array(o.x, o.y, o.z, d.x, d.y, d.z, bitcast<u32>(ray.tMin), bitcast<u32>(ray.tMax)), stopsAtAny, cullBackFaces, mask);
}

fn _bvhNearestTo(p: vec3f, maxDistance: f32, mask: u32) -> _BvhClosest {
  let words = bitcast<vec3u>(p);
  return _bvhNearest(p, array(words.x, words.y, words.z), maxDistance, mask);
}

fn _bvhStoreHit(i: u32, hit: _BvhHit) {
  _store_index(i, hit.index);
  _store_t(i, hit.t);
  _store_u(i, hit.u);
  _store_v(i, hit.v);
  _store_instance(i, hit.instance);
}

// @param cullBackFaces: u32
// @param mask: u32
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
  _bvhStoreHit(i, _bvhCast(_load_queries(i), _bits_queries(i), false, _params.cullBackFaces != 0u, _params.mask));
}

// @param cullBackFaces: u32
// @param mask: u32
// @read tree: vec4u
// @read queries: Ray per element
// @write index: u32 per element
// @write t: f32 per element
// @write u: f32 per element
// @write v: f32 per element
// @write normal: vec3f per element
// @write instance: u32 per element
fn _bvhCastRaysForNormals(group: u32, lane: u32) {
  let i = group * _WORKGROUP_SIZE + lane;
  if i >= _count() {
    return;
  }
  let hit = _bvhCast(_load_queries(i), _bits_queries(i), false, _params.cullBackFaces != 0u, _params.mask);
  _bvhStoreHit(i, hit);
  _store_normal(i, _bvhNormalAt(_load_queries(i), hit));
}

// @param cullBackFaces: u32
// @param mask: u32
// @read tree: vec4u
// @read queries: Ray per element
// @write index: u32 per element - 1 for a hit and 0 for a miss
fn _bvhCastRaysAny(group: u32, lane: u32) {
  let i = group * _WORKGROUP_SIZE + lane;
  if i >= _count() {
    return;
  }
  let index = _bvhCast(_load_queries(i), _bits_queries(i), true, _params.cullBackFaces != 0u, _params.mask).index;
  _store_index(i, select(u32(index != _BVH_NONE), index, index == _BVH_UNFINISHED));
}

// @param maxDistance: f32
// @param mask: u32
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
  let closest = _bvhNearest(_load_queries(i), _bits_queries(i), _params.maxDistance, _params.mask);
  _store_index(i, closest.index);
  _store_point(i, closest.point);
  _store_distance(i, closest.distance);
  _store_instance(i, closest.instance);
}

// Counts an encoder that reads a copy of the tree, once it has been submitted.
// @write submitted: u32
fn _bvhCountSubmit(group: u32, lane: u32) {
  _store_submitted(0u, _load_submitted(0u) + 1u);
}
