// Culls all the instanced meshes of one three.js render. Tables say what each workgroup does, so the number of dispatches
// does not grow with the number of meshes.
//
// A mesh has a list for each level of detail, and a list is a bit for each instance, in runs of 32. All the lists lie end
// to end, so one prefix sum of the runs' counts serves them all. An instance's place in its list is the count before it,
// less the count before the list.

// One mesh in one view. Its places in other streams are counted in those streams' elements.
struct _InstancedJob {
  world: mat3x3f,
  // The mesh's position: relative to the world's origin, to the view's, and to the eye that chooses the levels.
  position: vec3f,
  fromOrigin: vec3f,
  fromEye: vec3f,
  // The geometry's sphere, or zeros if each instance has its own.
  bounds: vec4f,
  displacement: f32,
  // They fall, and those of the levels that the mesh lacks are 0.
  minSizes: array<vec4f, 2>,
  levels: u32,
  count: u32,
  matrices: u32,
  spheres: u32,
  history: u32,
  // The first run of its first list.
  list: u32,
}

// A tile of one job's instances, from the id `first` on.
struct _InstancedTile {
  job: u32,
  first: u32,
}

// A tile of one list, and a vertex buffer that has `width` words for each instance. A width of 0 stands for the ids.
struct _InstancedCopy {
  list: u32,
  first: u32,
  count: u32,
  width: u32,
  original: u32,
  gathered: u32,
}

struct _InstancedDraw {
  list: u32,
  listEnd: u32,
  vertexCount: u32,
  firstVertex: u32,
  drawArguments: u32,
  drawn: u32,
}

const _INSTANCED_TILE_RUNS: u32 = _TILE_SIZE / 32u;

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

// The sphere around an instance, in the world's axes and relative to the mesh's position.
fn _instancedSphere(job: _InstancedJob, id: u32) -> vec4f {
  let bounds = job.bounds + _load_spheres(job.spheres + id);
  let matrix = _load_matrices(job.matrices + id);
  let linear = mat3x3f(matrix[0].xyz, matrix[1].xyz, matrix[2].xyz);
  let center = job.world * (linear * bounds.xyz + matrix[3].xyz);

  // three.js places vertices in f32, so far from the origin it can draw what is truly just out of view.
  let local = _instancedAbs(linear) * (abs(bounds.xyz) + bounds.w) + abs(matrix[3].xyz);
  let terms = _instancedAbs(job.world) * local + abs(job.position);
  let radius = bounds.w * _instancedStretch(job.world * linear) + job.displacement * _instancedStretch(job.world)
    + 0x1p-21f * (terms.x + terms.y + terms.z);
  return vec4f(center, radius);
}

// An instance that is not is always drawn, at its finest level, since sums and products of its sphere could overflow.
fn _instancedIsBounded(sphere: vec4f) -> bool {
  return _sceneWithin(bitcast<vec4u>(sphere), 0x1p38f);
}

// The sphere's centre plus `shift`, and in w a bound on the rounding error of that and of a test against it.
fn _instancedCenter(sphere: vec4f, shift: vec3f) -> vec4f {
  let center = sphere.xyz + shift;
  let terms = abs(center) + 0.125 * abs(shift);
  return vec4f(center, 0x1p-19f * (terms.x + terms.y + terms.z + sphere.w));
}

// The sphere relative to the view's origin, grown by that error.
fn _instancedInView(job: _InstancedJob, sphere: vec4f) -> vec4f {
  return _instancedCenter(sphere, job.fromOrigin) + vec4f(0.0, 0.0, 0.0, sphere.w);
}

// An instance's level, or `job.levels` if it is outside the view or too small. Rounding can only keep it or make it finer.
fn _instancedLevel(job: _InstancedJob, sphere: vec4f) -> u32 {
  if !_instancedIsBounded(sphere) {
    return 0u;
  }
  if !frustumIntersectsSphere(Frustum(_params.planes), _instancedInView(job, sphere)) {
    return job.levels;
  }
  // Measured from the eye alone, so that views which share one choose the very same level.
  let fromEye = _instancedCenter(sphere, job.fromEye);
  let eyeDistance = select(1.0 - 0x1p-19f, length(fromEye.xyz) - fromEye.w, _params.perspective != 0u);
  let size = vec4f(sphere.w * _params.magnification);
  return dot(vec4u(size < job.minSizes[0] * eyeDistance) + vec4u(size < job.minSizes[1] * eyeDistance), vec4u(1u));
}

// For each level, the runs of a tile.
var<workgroup> _instancedRuns: array<atomic<u32>, _SCENE_MAX_LEVELS * _INSTANCED_TILE_RUNS>;

fn _instancedNote(job: _InstancedJob, id: u32, level: u32) {
  if level < job.levels {
    atomicOr(&_instancedRuns[level * _INSTANCED_TILE_RUNS + id / 32u % _INSTANCED_TILE_RUNS], 1u << (id % 32u));
  }
}

// Stores one run of each of a job's lists, without the instances in `omitted`. Gives all that were noted at any level.
fn _instancedStoreRun(job: _InstancedJob, run: u32, omitted: u32) -> u32 {
  var noted = 0u;
  for (var level = 0u; level < job.levels; level++) {
    let bits = atomicLoad(&_instancedRuns[level * _INSTANCED_TILE_RUNS + run % _INSTANCED_TILE_RUNS]);
    let at = job.list + level * ((job.count + 31u) / 32u) + run;
    _store_lists(at, bits & ~omitted);
    _store_totals(at, countOneBits(bits & ~omitted));
    noted |= bits;
  }
  return noted;
}

// Lists those of a tile's instances that are in the view and have their bit in `history`.
// @param planes: array<vec4f, 6>
// @param perspective: u32
// @param magnification: f32
// @read tiles: _InstancedTile per workgroup
// @read jobs: _InstancedJob
// @read matrices: mat4x4f
// @read spheres: vec4f
// @read history: u32 - what the last late phase found visible, or all ones where there are no phases
// @write lists: u32
// @write totals: u32 - the count of each run
fn _instancedList(group: u32, lane: u32) {
  let tile: _InstancedTile = _load_tiles(group);
  let job: _InstancedJob = _load_jobs(tile.job);
  for (var step = 0u; step < _ELEMENTS_PER_INVOCATION; step++) {
    let id = tile.first + _itemOf(0u, lane, step);
    if id < job.count && ((_load_history(job.history + id / 32u) >> (id % 32u)) & 1u) != 0u {
      _instancedNote(job, id, _instancedLevel(job, _instancedSphere(job, id)));
    }
  }
  workgroupBarrier();
  let run = tile.first / 32u + lane;
  if lane < _INSTANCED_TILE_RUNS && 32u * run < job.count {
    _instancedStoreRun(job, run, 0u);
  }
}

// The late phase of occlusion culling. It lists what is visible and was not in the history, and renews the history.
// @param planes: array<vec4f, 6>
// @param viewProj: mat4x4f
// @param perspective: u32
// @param magnification: f32
// @param reverseZ: u32
// @texture pyramid: texture_2d<f32>
// @read tiles: _InstancedTile per workgroup
// @read jobs: _InstancedJob
// @read matrices: mat4x4f
// @read spheres: vec4f
// @write history: u32
// @write lists: u32
// @write totals: u32
fn _instancedListLate(group: u32, lane: u32) {
  let tile: _InstancedTile = _load_tiles(group);
  let job: _InstancedJob = _load_jobs(tile.job);
  for (var step = 0u; step < _ELEMENTS_PER_INVOCATION; step++) {
    let id = tile.first + _itemOf(0u, lane, step);
    if id >= job.count {
      break;
    }
    let sphere = _instancedSphere(job, id);
    let level = _instancedLevel(job, sphere);
    let isTested = level < job.levels && _instancedIsBounded(sphere);
    if !(isTested && sphereOccluded(_pyramid, _params.viewProj, _instancedInView(job, sphere), _params.reverseZ != 0u)) {
      _instancedNote(job, id, level);
    }
  }
  workgroupBarrier();
  let run = tile.first / 32u + lane;
  if lane < _INSTANCED_TILE_RUNS && 32u * run < job.count {
    _store_history(job.history + run, _instancedStoreRun(job, run, _load_history(job.history + run)));
  }
}

// Copies each listed instance's part of a vertex buffer to its place in the list.
// @read copies: _InstancedCopy per workgroup
// @read lists: u32
// @read totals: u32 - the count before each run
// @read original: u32
// @write gathered: u32
fn _instancedGather(group: u32, lane: u32) {
  let copy: _InstancedCopy = _load_copies(group);
  let beforeList = _load_totals(copy.list);
  for (var step = 0u; step < _ELEMENTS_PER_INVOCATION; step++) {
    let id = copy.first + _itemOf(0u, lane, step);
    if id >= copy.count {
      break;
    }
    let run = copy.list + id / 32u;
    let bits = _load_lists(run);
    let bit = 1u << (id % 32u);
    if !_sceneHas(bits, bit) {
      continue;
    }
    let rank = _load_totals(run) - beforeList + countOneBits(bits & (bit - 1u));
    if copy.width == 0u {
      _store_gathered(copy.gathered + rank, id);
    }
    for (var word = 0u; word < copy.width; word++) {
      _store_gathered(copy.gathered + rank * copy.width + word, _load_original(copy.original + id * copy.width + word));
    }
  }
}

// Writes the arguments of a draw, indexed or not, and its count for statistics.
// @read draws: _InstancedDraw per element
// @read totals: u32
// @write arguments: u32
// @write drawn: u32
fn _instancedArguments(group: u32, lane: u32) {
  let i = group * _WORKGROUP_SIZE + lane;
  if i >= _count() {
    return;
  }
  let draw: _InstancedDraw = _load_draws(i);
  let count = _load_totals(draw.listEnd) - _load_totals(draw.list);
  _store_arguments(draw.drawArguments, draw.vertexCount);
  _store_arguments(draw.drawArguments + 1u, count);
  _store_arguments(draw.drawArguments + 2u, draw.firstVertex);
  _store_arguments(draw.drawArguments + 3u, 0u);
  _store_arguments(draw.drawArguments + 4u, 0u);
  _store_drawn(draw.drawn, count);
}
