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
fn _sliceToView(bits: array<vec4u, 4>) -> mat4x4f {
  var vertices: array<vec4f, 4>;
  for (var i = 0u; i < 4u; i++) {
    vertices[i] = (bitcast<vec4f>(bits[i]) - _params.position) * _params.matrix;
  }
  return mat4x4f(vertices[0], vertices[1], vertices[2], vertices[3]);
}

// Whether no float is NaN, an infinity or F32_MAX. Only their bits can tell.
fn _sliceIsBounded(bits: array<vec4u, 4>) -> bool {
  let size = vec4u(0x7fffffffu);
  return all(max(max(bits[0] & size, bits[1] & size), max(bits[2] & size, bits[3] & size)) < vec4u(0x7f7fffffu));
}

fn _sliceVertexCount(edges: _CutEdges) -> u32 {
  return 3u * (max(edges.count, 2u) - 2u);
}

// Classifies four tetrahedra. The mark's x has a byte of `_sliceSides` for each. Its y is about the lane's run of four
// consecutive ones: a bit for each triangle in its low byte, and above that the triangles of the earlier runs.
// @param matrix: mat4x4f
// @param position: vec4f
// @param sliceOffset: f32
// @read tetrahedra: array<vec4u, 4> per element - the bits of their floats
// @write marks: vec2u per invocation
// @write totals: u32 per workgroup
fn _sliceMark(group: u32, lane: u32) {
  var sides = 0u;
  var triangles = 0u;
  for (var step = 0u; step < 4u && _itemOf(group, lane, step) < _count(); step++) {
    let bits = _load_tetrahedra(_itemOf(group, lane, step));
    if _sliceIsBounded(bits) {
      let own = _sliceSides(_sliceToView(bits), _params.sliceOffset);
      let count = _sliceVertexCount(_cutEdges(own)) / 3u;
      sides |= select(own, 0u, count == 0u) << (8u * step);
      triangles |= ((1u << count) - 1u) << (2u * step);
    }
  }
  triangles = _inRunOrder(lane, triangles, 2u);
  let before = _workgroupPrefix(lane, countOneBits(triangles));
  _store_marks(group * _WORKGROUP_SIZE + lane, vec2u(sides, (before << 8u) | triangles));
  if lane == _WORKGROUP_SIZE - 1u {
    _store_totals(group, 3u * (before + countOneBits(triangles)));
  }
}

// Writes the vertices that fall in the part of the output that is bound. It follows the marks, since another
// compilation could round a vertex to the other side and write more vertices than were counted.
// @param matrix: mat4x4f
// @param position: vec4f
// @param sliceOffset: f32
// @param firstBound: u32
// @param bound: u32 - how many vertices are bound
// @read tetrahedra: array<vec4u, 4> per element - the bits of their floats
// @read marks: vec2u per invocation
// @read totals: u32 per workgroup - how many vertices the earlier workgroups found
// @write positions: vec3f
// @write normals: vec3f
// @write sources: u32
fn _sliceEmit(group: u32, lane: u32) {
  var step = 0u;
  for (var sides = _load_marks(group * _WORKGROUP_SIZE + lane).x; sides != 0u; sides >>= 8u) {
    let edges = _cutEdges(sides & 255u);
    if edges.count > 0u {
      let i = _itemOf(group, lane, step);
      let run = _load_marks(i / 4u).y;
      let before = (run >> 8u) + countOneBits(extractBits(run, 0u, 2u * (i % 4u)));
      // Before the bound part this wraps around, and so is past its end too.
      var at = _load_totals(group) + 3u * before - _params.firstBound;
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
    step++;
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
