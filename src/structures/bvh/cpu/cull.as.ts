// A frustum. What is surely visible is marked, and what is too near a plane to be sure of is left for the test of
// `cullSpheres` or `cullAabbs` to decide. In place of a bound, a node has a bit for each plane that it is surely inside.
//
// Those tests keep what is outside by up to 2^-19 of its largest number, and their sums and these are each off by
// under 2^-20 of it. So a height is trusted beyond 2^-17 of that number. All is at a quarter of its size, so that no
// sum overflows, and NaN is neither inside nor outside.

import { SPHERES, TRIANGLES } from '../offsets';
import {
  BOXES_AT,
  END_LEAF,
  FIRST_LEAF,
  given,
  HIGH,
  idsOf,
  POINT,
  QUERY_AT,
  RADIUS,
  VECTOR,
  X,
  Y,
  Z,
} from './layout.as';
import { markLanes } from './marks.as';
import { begin, isFilled, search, SEARCH } from './search.as';
import { dot3, largestAt, least3, most3 } from './vectors.as';

const PLANES = 6;
const ALL_PLANES = (1 << PLANES) - 1;

@unmanaged
class Plane {
  x: v128;
  y: v128;
  z: v128;
  offset: v128;
  /** On each axis, the faces of four boxes that are farthest along the normal. */
  faceX: usize;
  faceY: usize;
  faceZ: usize;
}

const PLANE_BYTES: usize = 5 * VECTOR;

function planeAt(index: i32): Plane {
  return changetype<Plane>(QUERY_AT + PLANE_BYTES * index);
}

function quarter(place: i32): v128 {
  return f32x4.splat(f32(0.25 * given(place)));
}

function heightOf(plane: Plane, x: usize, y: usize, z: usize): v128 {
  const sum = dot3(plane.x, plane.y, plane.z, v128.load(x, X), v128.load(y, Y), v128.load(z, Z));
  return f32x4.add(sum, plane.offset);
}

/** The height of each box's highest corner or, with a `flip` of `HIGH`, of its lowest. */
function cornerHeight(plane: Plane, boxes: usize, flip: usize): v128 {
  return heightOf(
    plane,
    boxes + (plane.faceX ^ flip),
    boxes + (plane.faceY ^ flip),
    boxes + (plane.faceZ ^ flip),
  );
}

function slackOf(size: v128, other: v128): v128 {
  return f32x4.add(
    f32x4.mul(i32x4.max_s(size, other), constant<f32>(2.0 ** -19)),
    constant<f32>(2.0 ** -120),
  );
}

function boxesOfTriangles(leaf: usize): usize {
  for (let axis = X; axis <= Z; axis += Y) {
    const a = v128.load(leaf + axis);
    const b = v128.load(leaf + axis, POINT);
    const c = v128.load(leaf + axis, 2 * POINT);
    v128.store(axis, least3(a, b, c), BOXES_AT);
    v128.store(axis, most3(a, b, c), BOXES_AT + HIGH);
  }
  return BOXES_AT;
}

@unmanaged
class CullQuery {
  @inline start(): void {
    for (let index = 0; index < PLANES; index++) {
      const plane = planeAt(index);
      plane.x = quarter(4 * index);
      plane.y = quarter(4 * index + 1);
      plane.z = quarter(4 * index + 2);
      plane.offset = quarter(4 * index + 3);
      plane.faceX = given(4 * index) > 0 ? HIGH : 0;
      plane.faceY = given(4 * index + 1) > 0 ? HIGH : 0;
      plane.faceZ = given(4 * index + 2) > 0 ? HIGH : 0;
    }
    SEARCH.limit = Infinity;
    SEARCH.order = i32x4.splat(0);
  }

  @inline meetsBoxes(node: usize, bound: f32): v128 {
    const inside = reinterpret<i32>(bound) & ALL_PLANES;
    if (inside == ALL_PLANES) {
      const tree = SEARCH.tree;
      const end = idsOf(tree) + VECTOR * load<i32>(node, END_LEAF);
      for (let at = idsOf(tree) + VECTOR * load<i32>(node, FIRST_LEAF); at < end; at += VECTOR)
        markLanes(tree, v128.load(at));
      return i32x4.splat(0);
    }
    const slack = slackOf(largestAt(node), largestAt(node + HIGH));
    let hidden = i32x4.splat(0);
    let insides = i32x4.splat(inside);
    for (let planes = inside ^ ALL_PLANES; planes != 0; planes &= planes - 1) {
      const plane = planeAt(ctz(planes));
      hidden = v128.or(hidden, f32x4.lt(cornerHeight(plane, node, 0), f32x4.neg(slack)));
      const isInside = f32x4.gt(cornerHeight(plane, node, HIGH), slack);
      insides = v128.or(insides, v128.and(i32x4.splat(planes & -planes), isInside));
    }
    SEARCH.bounds = insides;
    return v128.andnot(isFilled(node), hidden);
  }

  @inline meetsItems(leaf: usize, ids: usize, present: v128, bound: f32): v128 {
    let planes = ~reinterpret<i32>(bound) & ALL_PLANES;
    let possible = present;
    let certain = present;
    if (planes != 0) {
      const isSpheres = SEARCH.kind == SPHERES;
      if (SEARCH.kind == TRIANGLES) leaf = boxesOfTriangles(leaf);
      const slack = slackOf(largestAt(leaf), isSpheres ? v128.load(leaf, RADIUS) : largestAt(leaf + HIGH));
      for (; planes != 0; planes &= planes - 1) {
        const plane = planeAt(ctz(planes));
        const height = isSpheres
          ? f32x4.add(
              heightOf(plane, leaf, leaf, leaf),
              f32x4.mul(v128.load(leaf, RADIUS), constant<f32>(0.25)),
            )
          : cornerHeight(plane, leaf, 0);
        possible = v128.andnot(possible, f32x4.lt(height, f32x4.neg(slack)));
        certain = v128.and(certain, f32x4.gt(height, slack));
      }
    }
    markLanes(SEARCH.tree, v128.or(v128.load(ids), v128.not(certain)));
    return v128.andnot(possible, certain);
  }
}

/** The query's numbers are six planes. It never enters instances. */
export function cullItems(tree: usize, flags: i32): i32 {
  const query = changetype<CullQuery>(QUERY_AT);
  begin(tree, flags);
  query.start();
  return search(query);
}
