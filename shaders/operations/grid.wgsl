// A hashed grid of points (Teschner and others, 2003), built by sorting (Green, 2010). src/structures/grid/offsets.ts has
// its layout. A cell is a little wider than the radius, so a point's neighbours are in nine rows of three cells along x.
//
// Only a row's y and z are hashed, and x is added to that, so its three cells are one range of entries. The grid has no
// bounds, so an outlier or a flat scene costs nothing. Two of the nine rows may share buckets. Each entry therefore has a
// tag, which differs among any nine such rows, and a search takes only the entries that have the tag of the row that it is in.

// Consecutive entries, with a bit for each that is a neighbour and has yet to be visited.
struct _GridBatch {
  first: u32,
  marks: u32,
}

// The state of a loop over the points near a center. Only its first three members are for users.
struct _GridSearch {
  point: vec3f,
  index: u32,
  distanceSquared: f32,
  center: vec3f,
  radius: f32,
  // How many entries are in buckets.
  held: u32,
  // The lowest corner of the 27 cells, and how many of their rows have been entered.
  corner: vec3u,
  rows: u32,
  // The last of those rows: its tag, and its entries that are yet to be tested.
  tag: u32,
  next: u32,
  end: u32,
  // The batch that is being visited, and how many of the last of `batches` come after it.
  batch: _GridBatch,
  waiting: u32,
  // One for each row.
  batches: array<_GridBatch, 9>,
}

const _GRID_NONE = 0xffffffffu;
const _GRID_SIDE = 3u;
const _GRID_ROWS = _GRID_SIDE * _GRID_SIDE;
const _GRID_BATCH_ENTRIES = 32u;
const _GRID_INDEX_MASK = (1u << _GRID_INDEX_BITS) - 1u;

// The cell of a finite point. A quotient in f32 would round by more than a cell far from the origin. Here the scaling and
// the floor are exact and the division is in integers, so points within the radius are never more than a cell apart.
//
// The radius is under 64 steps. From 2^31 steps on, floats are farther apart than that, so neighbours have the very same
// coordinate, and any function of it will do.
fn _gridCell(p: vec3f, scale: f32, cellSteps: u32) -> vec3u {
  let isNear = abs(p) < vec3f(0x1p31f * _inverseScale(scale));
  let steps = bitcast<vec3u>(vec3i(floor(select(vec3f(), p, isNear) * scale))) ^ vec3u(0x80000000u);
  let bits = bitcast<vec3u>(p);
  return select(vec3u(hashU32(bits.x), hashU32(bits.y), hashU32(bits.z)), steps / cellSteps, isNear);
}

fn _gridBucket(cell: vec3u, buckets: u32) -> u32 {
  return (hashCombine(cell.z, cell.y) + cell.x) & (buckets - 1u);
}

// The low two bits of y and of z, above an entry's index.
fn _gridTag(cell: vec3u) -> u32 {
  return (cell.y % 4u + 4u * cell.z) << _GRID_INDEX_BITS;
}

// @param scale: f32
// @param cellSteps: u32
// @param radius: f32
// @param table: u32
// @write header: u32
fn _gridWriteHeader(group: u32, lane: u32) {
  let wanted = max(_GRID_BUCKETS_PER_POINT * _count(), _GRID_LEAST_BUCKETS);
  _store_header(_GRID_SCALE, bitcast<u32>(_params.scale));
  _store_header(_GRID_CELL_STEPS, _params.cellSteps);
  _store_header(_GRID_RADIUS, bitcast<u32>(_params.radius));
  _store_header(_GRID_COUNT, _count());
  _store_header(_GRID_BUCKETS, 2u << firstLeadingBit(wanted - 1u));
  _store_header(_GRID_TABLE, _params.table);
}

// @write sizes: u32 per element
fn _gridEmptyBuckets(group: u32, lane: u32) {
  let i = group * _WORKGROUP_SIZE + lane;
  if i < _count() {
    _store_sizes(i, 0u);
  }
}

// The atomics only count, so the order in which they run changes nothing.
// @param scale: f32
// @param cellSteps: u32
// @read buckets: u32
// @read points: vec3f per element
// @write keys: u32 per element - the bucket of each
// @write unsorted: vec4u per element - the entry of each
// @atomic sizes: u32
fn _gridFindBuckets(group: u32, lane: u32) {
  let i = group * _WORKGROUP_SIZE + lane;
  if i >= _count() {
    return;
  }
  let words = _bits_points(i);
  let isFinite = _isBounded(words[0], words[1], words[2]);
  let bits = select(vec3u(), vec3u(words[0], words[1], words[2]), isFinite);
  let cell = _gridCell(bitcast<vec3f>(bits), _params.scale, _params.cellSteps);
  let bucket = _gridBucket(cell, _load_buckets(0u));
  _store_keys(i, select(_GRID_NONE, bucket, isFinite));
  _store_unsorted(i, vec4u(bits, _gridTag(cell) | (_params.first + i)));
  if isFinite {
    _atomicAdd_sizes(bucket, 1u);
  }
}

// @read order: u32 per element
// @read unsorted: vec4u
// @write entries: vec4u per element
fn _gridGather(group: u32, lane: u32) {
  let i = group * _WORKGROUP_SIZE + lane;
  if i < _count() {
    _store_entries(i, _load_unsorted(_load_order(i)));
  }
}

// The rest is for users' shaders, which have the buffer as `_gridVectors`.

fn _gridWord(at: u32) -> u32 {
  return _gridVectors[at / _GRID_VECTOR_WORDS][at % _GRID_VECTOR_WORDS];
}

fn _gridEntry(place: u32) -> vec4u {
  return _gridVectors[_GRID_HEADER_WORDS / _GRID_VECTOR_WORDS + place];
}

fn _gridStartOf(bucket: u32) -> u32 {
  return _gridWord(_gridWord(_GRID_TABLE) + bucket);
}

fn _gridIndexAt(place: u32) -> u32 {
  if place >= _gridWord(_GRID_COUNT) {
    return _GRID_NONE;
  }
  return _gridEntry(place).w & _GRID_INDEX_MASK;
}

// WGSL does not promise that `center` keeps a NaN's bits. Where it does, the search ends at once.
fn _gridSearchAround(center: vec3f) -> _GridSearch {
  let words = bitcast<vec3u>(center);
  var search: _GridSearch;
  search.index = _GRID_NONE;
  search.center = center;
  search.radius = bitcast<f32>(_gridWord(_GRID_RADIUS));
  search.corner = _gridCell(center, bitcast<f32>(_gridWord(_GRID_SCALE)), _gridWord(_GRID_CELL_STEPS)) - 1u;
  search.held = _gridStartOf(_gridWord(_GRID_BUCKETS));
  search.rows = select(_GRID_ROWS, 0u, search.held > 0u && _isBounded(words.x, words.y, words.z));
  return search;
}

fn _gridEnterRow(search: ptr<function, _GridSearch>) {
  let cell = (*search).corner + vec3u(0u, (*search).rows % _GRID_SIDE, (*search).rows / _GRID_SIDE);
  let buckets = _gridWord(_GRID_BUCKETS);
  let first = _gridBucket(cell, buckets);
  let end = first + _GRID_SIDE;
  (*search).rows++;
  (*search).tag = _gridTag(cell);
  (*search).next = _gridStartOf(first);
  (*search).end = _gridStartOf(end & (buckets - 1u)) + select(0u, (*search).held, end >= buckets);
}

// A row may run off the end of the table, and so on from the last entry to the first.
fn _gridEntryInRow(place: u32, held: u32) -> vec4u {
  return _gridEntry(place - select(0u, held, place >= held));
}

// The point of another cell that shares a bucket may be too far away to square.
fn _gridSquaredDistance(entry: vec4u, center: vec3f, radius: f32) -> f32 {
  let offset = min(abs(bitcast<vec3f>(entry.xyz) - center), vec3f(2.0 * radius));
  return dot(offset, offset);
}

// Tests the next entries of the row, or else the first of the next row.
fn _gridTestBatch(search: ptr<function, _GridSearch>) -> _GridBatch {
  var first = (*search).next;
  if first == (*search).end && (*search).rows < _GRID_ROWS {
    _gridEnterRow(search);
    first = (*search).next;
  }
  let count = min((*search).end - first, _GRID_BATCH_ENTRIES);
  let radius = (*search).radius;
  var marks = 0u;
  for (var k = 0u; k < count; k++) {
    let entry = _gridEntryInRow(first + k, (*search).held);
    let isInRow = (entry.w ^ (*search).tag) <= _GRID_INDEX_MASK;
    marks |= u32(isInRow & (_gridSquaredDistance(entry, (*search).center, radius) <= radius * radius)) << k;
  }
  (*search).next += count;
  return _GridBatch(first, marks);
}

// Whether the batch is used up, and others may follow.
fn _gridNeedsBatch(search: ptr<function, _GridSearch>) -> bool {
  let hasMore = ((*search).waiting > 0u) | ((*search).rows < _GRID_ROWS) | ((*search).next != (*search).end);
  return hasMore & ((*search).batch.marks == 0u);
}

// Most entries are not neighbours. If each call tested entries until it met one, invocations would spend most of their
// time waiting for each other. So they test a batch for each row at once, which is usually all that there is to test, and
// the calls then hand out what was marked.
fn _gridAdvance(search: ptr<function, _GridSearch>) -> bool {
  while _gridNeedsBatch(search) {
    for (var n = select(_GRID_ROWS, 0u, (*search).waiting > 0u); n > 0u; n--) {
      // The batches move along, since an array in a struct cannot take a store at a computed index on every compiler.
      let b = (*search).batches;
      (*search).batches = array(b[1], b[2], b[3], b[4], b[5], b[6], b[7], b[8], _gridTestBatch(search));
      (*search).waiting += 1u;
    }
    (*search).batch = (*search).batches[_GRID_ROWS - (*search).waiting];
    (*search).waiting -= 1u;
  }
  let batch = (*search).batch;
  if batch.marks == 0u {
    return false;
  }
  let entry = _gridEntryInRow(batch.first + firstTrailingBit(batch.marks), (*search).held);
  (*search).batch.marks &= batch.marks - 1u;
  (*search).point = bitcast<vec3f>(entry.xyz);
  (*search).index = entry.w & _GRID_INDEX_MASK;
  (*search).distanceSquared = _gridSquaredDistance(entry, (*search).center, (*search).radius);
  return true;
}
