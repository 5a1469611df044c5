// Slicing in stable order: mark, scan the workgroups' totals, emit, and write the draw arguments.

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

// Writes the vertices that fall in the bound window of the output. It follows the marks, since another
// compilation could round a vertex to the other side and write more vertices than were counted.
fn _sliceEmit(group: u32, lane: u32) {
  let invocation = group * _WORKGROUP_SIZE + lane;
  let mark = _load_marks(invocation);
  // Before the window this wraps around, and so is past its end too.
  var at = _load_totals(group) + mark.y - _params.windowStart;
  var i = 4u * invocation;
  for (var sides = mark.x; sides != 0u; sides >>= 8u) {
    let edges = _cutEdges(sides & 255u);
    if edges.count > 0u {
      var cut = _sliceAlong(_sliceToView(_load_tetrahedra(i)), _params.sliceOffset, edges);
      var quad = array<u32, 6>(0u, 1u, 2u, 0u, 2u, 3u);
      for (var k = 0u; k < _sliceVertexCount(edges); k++) {
        if at < _params.windowCount {
          _storeVertex(at, cut.corners[quad[k]], cut.normal, _params.first + i);
        }
        at++;
      }
    }
    i++;
  }
}

fn _sliceFinish(group: u32, lane: u32) {
  let found = _load_sum(0u);
  let written = min(found, _params.capacity);
  _store_drawArgs(0u, vec4u(written, 1u, 0u, 0u));
  _store_overflow(0u, found - written);
}
