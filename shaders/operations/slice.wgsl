// Slicing in stable order: mark, scan the workgroups' totals, emit, and write the draw arguments.

struct _SliceVertex {
  positions: vec3f,
  normals: vec3f,
  sources: u32,
}

// What a slice writes to buffers.
struct _SliceBuffers {
  positions: vec3f,
  normals: vec3f,
  sources: u32,
  drawArgs: vec4u,
  overflow: u32,
}

// One piece of code moves every vertex, so that tetrahedra which share one get the same bits.
fn _sliceToView(tetrahedron: mat4x4f) -> mat4x4f {
  var vertices = tetrahedron;
  for (var i = 0u; i < 4u; i++) {
    vertices[i] = (vertices[i] - _params.position) * _params.matrix;
  }
  return vertices;
}

// Whether no float is NaN, an infinity or F32_MAX. Only their bits can tell.
fn _sliceIsBounded(tetrahedron: mat4x4f) -> bool {
  let size = vec4u(0x7fffffffu);
  let first = max(bitcast<vec4u>(tetrahedron[0]) & size, bitcast<vec4u>(tetrahedron[1]) & size);
  let second = max(bitcast<vec4u>(tetrahedron[2]) & size, bitcast<vec4u>(tetrahedron[3]) & size);
  return all(max(first, second) < vec4u(0x7f7fffffu));
}

fn _sliceVertexCount(edges: _CutEdges) -> u32 {
  return 3u * (max(edges.count, 2u) - 2u);
}

// Classifies a run of four tetrahedra. Its mark is a byte of `_sliceSides` for each, and how many vertices the
// workgroup found before the run.
// @param matrix: mat4x4f
// @param position: vec4f
// @param sliceOffset: f32
// @read tetrahedra: mat4x4f per element
// @write marks: vec2u per invocation
// @write totals: u32 per workgroup
fn _sliceMark(group: u32, lane: u32) {
  let invocation = group * _WORKGROUP_SIZE + lane;
  let first = 4u * invocation;
  var sides = 0u;
  var found = 0u;
  for (var i = first; i < min(first + 4u, _count()); i++) {
    let tetrahedron = _load_tetrahedra(i);
    if _sliceIsBounded(tetrahedron) {
      let own = _sliceSides(_sliceToView(tetrahedron), _params.sliceOffset);
      let vertexCount = _sliceVertexCount(_cutEdges(own));
      sides |= select(own, 0u, vertexCount == 0u) << (8u * (i - first));
      found += vertexCount;
    }
  }
  let before = _workgroupPrefix(lane, found);
  _store_marks(invocation, vec2u(sides, before));
  if lane == _WORKGROUP_SIZE - 1u {
    _store_totals(group, before + found);
  }
}

// Writes the vertices that fall in the part of the output that is bound. It follows the marks, since another
// compilation could round a vertex to the other side and write more vertices than were counted.
// @param matrix: mat4x4f
// @param position: vec4f
// @param sliceOffset: f32
// @param firstBound: u32
// @param bound: u32 - how many vertices are bound
// @read tetrahedra: mat4x4f per element
// @read marks: vec2u per invocation
// @read totals: u32 per workgroup - how many vertices the earlier workgroups found
// @write positions: vec3f
// @write normals: vec3f
// @write sources: u32
fn _sliceEmit(group: u32, lane: u32) {
  let invocation = group * _WORKGROUP_SIZE + lane;
  let mark = _load_marks(invocation);
  // Before that part this wraps around, and so is past its end too.
  var at = _load_totals(group) + mark.y - _params.firstBound;
  var i = 4u * invocation;
  for (var sides = mark.x; sides != 0u; sides >>= 8u) {
    let edges = _cutEdges(sides & 255u);
    if edges.count > 0u {
      var cut = _sliceAlong(_sliceToView(_load_tetrahedra(i)), _params.sliceOffset, edges);
      var quad = array<u32, 6>(0u, 1u, 2u, 0u, 2u, 3u);
      for (var k = 0u; k < _sliceVertexCount(edges); k++) {
        if at < _params.bound {
          _store_positions(at, cut.corners[quad[k]]);
          _store_normals(at, cut.normal);
          _store_sources(at, _params.first + i);
        }
        at++;
      }
    }
    i++;
  }
}

// Counts the vertices that were written, and those that did not fit.
// @param capacity: u32
// @read sum: u32
// @write drawArgs: vec4u
// @write overflow: u32
fn _sliceFinish(group: u32, lane: u32) {
  let found = _load_sum(0u);
  let written = min(found, _params.capacity);
  _store_drawArgs(0u, vec4u(written, 1u, 0u, 0u));
  _store_overflow(0u, found - written);
}
