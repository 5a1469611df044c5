// A frustum against a tree. What is surely visible is marked in a bit mask, which then gives ascending indices.
// What is too near a plane to be sure of is listed, for the test of `cullSpheres` or `cullAabbs` to decide.
//
// Those tests keep what is outside by up to 2^-19 of its largest number, and their sums and these are each off by
// under 2^-20 of it. So a height is trusted beyond 2^-17 of that number. All is at a quarter of its size, so that no
// sum overflows, and NaN is neither inside nor outside.

import { BOXES, GIVEN, HIGH, LANES, least3, LINKS, most3, NODE_BYTES, SPHERES, STACK } from './format.as';

const MOST_BORDERLINE: i32 = 8192;

let kind: i32 = 0;
let nodes: usize = 0;
let leaves: usize = 0;
let ids: usize = 0;
let marks: usize = 0;
/** The bit past the last item's, which takes the marks of lanes that have none. */
let spare: u32 = 0;
let borderline: i32 = 0;

function slackOf(size: v128): v128 {
  return f32x4.add(f32x4.mul(size, constant<f32>(2.0 ** -19)), constant<f32>(2.0 ** -120));
}

function largest(at: usize): v128 {
  return most3(f32x4.abs(v128.load(at)), f32x4.abs(v128.load(at, 16)), f32x4.abs(v128.load(at, 32)));
}

function heightOf(plane: usize, x: usize, y: usize, z: usize): v128 {
  const xy = f32x4.add(
    f32x4.mul(v128.load32_splat(plane), v128.load(x)),
    f32x4.mul(v128.load32_splat(plane, 4), v128.load(y, 16)),
  );
  return f32x4.add(
    xy,
    f32x4.add(f32x4.mul(v128.load32_splat(plane, 8), v128.load(z, 32)), v128.load32_splat(plane, 12)),
  );
}

/** The boxes' faces that are farthest along the plane's normal on one axis, or with `flip` of `HIGH`, the nearest. */
function face(boxes: usize, component: usize, flip: usize): usize {
  return boxes + ((usize(~(load<i32>(component) >> 31)) & HIGH) ^ flip);
}

function cornerHeight(plane: usize, boxes: usize, flip: usize): v128 {
  return heightOf(
    plane,
    face(boxes, plane, flip),
    face(boxes, plane + 4, flip),
    face(boxes, plane + 8, flip),
  );
}

function mark(id: u32): void {
  const at = marks + (id >> 3);
  store<u8>(at, u32(load<u8>(at)) | (u32(1) << (id & 7)));
}

function markLanes(lanes: v128): void {
  const marked = i32x4.min_u(lanes, i32x4.splat(spare));
  mark(i32x4.extract_lane(marked, 0));
  mark(i32x4.extract_lane(marked, 1));
  mark(i32x4.extract_lane(marked, 2));
  mark(i32x4.extract_lane(marked, 3));
}

function visitLeaf(index: i32, planes: i32): void {
  let leaf = leaves + 16 * kind * index;
  if (kind > BOXES) {
    for (let axis: usize = 0; axis < 48; axis += 16) {
      const at = leaf + axis;
      v128.store(LANES + axis, least3(v128.load(at), v128.load(at, 48), v128.load(at, 96)));
      v128.store(LANES + axis, most3(v128.load(at), v128.load(at, 48), v128.load(at, 96)), HIGH);
    }
    leaf = LANES;
  }
  const slack = slackOf(
    f32x4.pmax(largest(leaf), kind == SPHERES ? f32x4.abs(v128.load(leaf, 48)) : largest(leaf + HIGH)),
  );
  const own = v128.load(ids + 16 * index);
  let hidden = i32x4.shr_s(own, 31);
  let visible = v128.not(hidden);
  for (; planes != 0; planes &= planes - 1) {
    const plane = GIVEN + 16 * ctz(planes);
    const height =
      kind == SPHERES
        ? f32x4.add(heightOf(plane, leaf, leaf, leaf), f32x4.mul(v128.load(leaf, 48), constant<f32>(0.25)))
        : cornerHeight(plane, leaf, 0);
    hidden = v128.or(hidden, f32x4.lt(height, f32x4.neg(slack)));
    visible = v128.and(visible, f32x4.gt(height, slack));
  }
  // A box with a NaN in it is decided by the plain test, which may not use the same corner.
  if (kind == BOXES) {
    for (let at: usize = 0; at < 48; at += 16) {
      const isSound = v128.or(
        f32x4.le(v128.load(leaf + at), v128.load(leaf + at, HIGH)),
        i32x4.shr_s(own, 31),
      );
      hidden = v128.and(hidden, isSound);
      visible = v128.and(visible, isSound);
    }
  }
  markLanes(v128.or(own, v128.not(visible)));
  for (let lanes = i32x4.bitmask(v128.or(hidden, visible)) ^ 15; lanes != 0; lanes &= lanes - 1)
    store<i32>(STACK + 4 * min(borderline++, MOST_BORDERLINE), 4 * index + ctz(lanes));
}

/** `planes` has a bit for each plane that the node may cross. */
// @noinline
function visitNode(node: usize, planes: i32): void {
  const slack = slackOf(f32x4.pmax(largest(node), largest(node + HIGH)));
  let hidden = i32x4.eq(v128.load(node, LINKS), i32x4.splat(0));
  let crossed = i32x4.splat(0);
  for (; planes != 0; planes &= planes - 1) {
    const plane = GIVEN + 16 * ctz(planes);
    hidden = v128.or(hidden, f32x4.lt(cornerHeight(plane, node, 0), f32x4.neg(slack)));
    crossed = v128.or(
      crossed,
      v128.andnot(i32x4.splat(planes & -planes), f32x4.gt(cornerHeight(plane, node, HIGH), slack)),
    );
  }
  const halves = i16x8.narrow_i32x4_u(crossed, crossed);
  const crossings = i64x2.extract_lane(halves, 0);
  for (let lanes = i32x4.bitmask(hidden) ^ 15; lanes != 0; lanes &= lanes - 1) {
    const link = load<i32>(node + 4 * ctz(lanes), LINKS);
    const left = i32(crossings >> (16 * ctz(lanes))) & 63;
    const child = nodes + NODE_BYTES * link;
    if (link < 0) visitLeaf(~link, left);
    else if (left != 0) visitNode(child, left);
    else {
      const end = ids + 16 * load<i32>(child, LINKS + 20);
      for (let at = ids + 16 * load<i32>(child, LINKS + 16); at < end; at += 16) markLanes(v128.load(at));
    }
  }
}

/** `GIVEN` has the planes in f32, at a quarter of their size. Gives the number of borderline items, whose places are on the stack. */
export function markVisible(
  count: i32,
  itemKind: i32,
  nodesAt: usize,
  leavesAt: usize,
  idsAt: usize,
  marksAt: usize,
): i32 {
  spare = count;
  kind = itemKind;
  nodes = nodesAt;
  leaves = leavesAt;
  ids = idsAt;
  marks = marksAt;
  borderline = 0;
  visitNode(nodes, 63);
  return borderline;
}

/** Writes the indices of the set bits among `count`, from bit `first` on, and clears them. Both are multiples of 64. */
export function listMarks(count: i32, first: i32, bitsAt: usize, out: usize): i32 {
  const start = out;
  for (const end = first + count; first < end; first += 64) {
    let bits = load<u64>(bitsAt + (first >> 3));
    if (bits == 0) continue;
    store<u64>(bitsAt + (first >> 3), 0);
    let at = out;
    out += 4 * usize(popcnt(bits));
    // Writing four at a time, whether or not there are as many, leaves fewer branches to mispredict.
    do {
      store<i32>(at, first + i32(ctz(bits)));
      bits &= bits - 1;
      store<i32>(at, first + i32(ctz(bits)), 4);
      bits &= bits - 1;
      store<i32>(at, first + i32(ctz(bits)), 8);
      bits &= bits - 1;
      store<i32>(at, first + i32(ctz(bits)), 12);
      bits &= bits - 1;
      at += 16;
    } while (bits != 0);
  }
  return i32(out - start) >> 2;
}
