// What cullInstancedMesh runs around a scene cull: the bounds before it, and the inputs of three.js's draws after it.

// At least the most that the matrix lengthens a vector, by Gershgorin's bound on the eigenvalues of its Gram matrix.
// It is exact if the columns are orthogonal. The longest column would be too little for a shear.
fn _instancedStretch(m: mat3x3f) -> f32 {
  let greatest = max(max(abs(m[0]), abs(m[1])), abs(m[2]));
  let size = max(max(greatest.x, greatest.y), max(greatest.z, 0x1p-60f));
  let unit = m * (1.0 / size);
  let gram = transpose(unit) * unit;
  let sums = abs(gram[0]) + abs(gram[1]) + abs(gram[2]);
  return size * sqrt(max(max(sums.x, sums.y), max(sums.z, 0x1p-60f)));
}

fn _instancedAbs(m: mat3x3f) -> mat3x3f {
  return mat3x3f(abs(m[0]), abs(m[1]), abs(m[2]));
}

// Finds the sphere around one instance, in the world's axes and relative to the mesh's position.
// @param world: array<vec4f, 4> - the mesh's matrix
// @param bounds: vec4f - the geometry's sphere
// @param displacement: f32
// @read matrices: mat4x4f per element
// @write ids: u32 per element
// @write positions: vec3f per element
// @write scales: vec3f per element
fn _instancedBounds(group: u32, lane: u32) {
  let i = group * _WORKGROUP_SIZE + lane;
  if i >= _count() {
    return;
  }
  let world = mat3x3f(_params.world[0].xyz, _params.world[1].xyz, _params.world[2].xyz);
  let matrix = _load_matrices(i);
  let linear = mat3x3f(matrix[0].xyz, matrix[1].xyz, matrix[2].xyz);
  let center = world * (linear * _params.bounds.xyz + matrix[3].xyz);

  // three.js places vertices in f32, so far from the origin it can draw what is truly just out of view.
  let local = _instancedAbs(linear) * (abs(_params.bounds.xyz) + _params.bounds.w) + abs(matrix[3].xyz);
  let terms = _instancedAbs(world) * local + abs(_params.world[3].xyz);
  let radius = _params.bounds.w * _instancedStretch(world * linear) + _params.displacement * _instancedStretch(world)
    + 0x1p-21f * (terms.x + terms.y + terms.z);

  // A scene ignores a placement that is out of its range, so such an instance gets the largest sphere instead.
  let inRange = _sceneWithin(bitcast<vec4u>(vec4f(center, radius)), 0x1p38f);
  _store_ids(i, _params.first + i);
  _store_positions(i, select(vec3f(), center, inRange));
  _store_scales(i, vec3f(select(0x1p38f, radius, inRange)));
}

// Copies one listed instance's part of a vertex buffer to its place in the list.
// @param width: u32 - the words that each instance has
// @param used: u32 - the mesh's count
// @read list: u32 per element
// @read original: u32
// @write gathered: u32
fn _instancedGather(group: u32, lane: u32) {
  let i = group * _WORKGROUP_SIZE + lane;
  if i >= _count() {
    return;
  }
  let id = _load_list(i);
  if id >= _params.used {
    return;
  }
  for (var word = 0u; word < _params.width; word++) {
    _store_gathered((_params.first + i) * _params.width + word, _load_original(id * _params.width + word));
  }
}

// Writes the arguments of a draw, indexed or not. The list ascends, so the ids below the mesh's count come first.
// @param vertexCount: u32
// @param firstVertex: u32
// @param used: u32
// @read listed: u32 - the length of the list
// @read list: u32
// @write arguments: u32
// @write drawn: u32
fn _instancedDraw(group: u32, lane: u32) {
  if lane != 0u {
    return;
  }
  var low = 0u;
  var high = _load_listed(0u);
  while low < high {
    let middle = (low + high) / 2u;
    if _load_list(middle) < _params.used {
      low = middle + 1u;
    } else {
      high = middle;
    }
  }
  _store_arguments(0u, _params.vertexCount);
  _store_arguments(1u, low);
  _store_arguments(2u, _params.firstVertex);
  _store_arguments(3u, 0u);
  _store_arguments(4u, 0u);
  _store_drawn(0u, low);
}
