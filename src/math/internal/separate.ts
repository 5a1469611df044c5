// Whether two triangles touch, by separating axes: they do unless their shadows on some axis are apart.
//
// Each axis is square to two directions. Two edges give the normals and the nine axes that solid shapes need. Where the
// triangles lie in one plane, on one line or at one point, those axes miss a gap within it. But one of the three views
// along x, y and z shows that gap, so the rest are square to an edge and to the direction of a view.
//
// Any axis at all gives a valid test, so only the rounding of the shadows could part triangles that touch. A gap must
// be wider than that rounding.

import type { ReadonlyVec3 } from '../types.ts';

const CORNERS = 6;
/** The corners, measured from a point within the bounds of both triangles. */
const corners = /* @__PURE__ */ new Float64Array(3 * CORNERS);
/** The largest size of a corner's x, y and z. */
const reach = /* @__PURE__ */ new Float64Array(3);
/** The edge from each corner, with a largest component of 1, and then the direction of a view. */
const directions = /* @__PURE__ */ new Float64Array(3 * (CORNERS + 1));
/** The first corner of the second triangle. */
const SECOND = 3;
const VIEW = CORNERS;

/** Each end of a gap rounds four times, by 2^-53 of the reach. */
const ROUNDING = 2 ** -50;
/** Shadows that are shorter than this share of the reach show that the triangles are nearly in one plane. */
const THIN = 2 ** -8;

// What an axis shows. These are bits, so that the findings of several can be joined.
const OVERLAPPING = 0;
const FLAT = 1;
const APART = 2;

function findEdge(from: number, to: number): void {
  const x = corners[3 * to] - corners[3 * from];
  const y = corners[3 * to + 1] - corners[3 * from + 1];
  const z = corners[3 * to + 2] - corners[3 * from + 2];
  const scale = 1 / (Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) + 2 ** -1000);
  directions[3 * from] = x * scale;
  directions[3 * from + 1] = y * scale;
  directions[3 * from + 2] = z * scale;
}

/** What the axis that is square to two of the `directions` shows. */
function lookAcross(first: number, second: number): number {
  const ux = directions[3 * first];
  const uy = directions[3 * first + 1];
  const uz = directions[3 * first + 2];
  const vx = directions[3 * second];
  const vy = directions[3 * second + 1];
  const vz = directions[3 * second + 2];
  // The cross product of two directions cancels as they near parallel. That of their sum and difference does not.
  const x = (uy + vy) * (uz - vz) - (uz + vz) * (uy - vy);
  const y = (uz + vz) * (ux - vx) - (ux + vx) * (uz - vz);
  const z = (ux + vx) * (uy - vy) - (uy + vy) * (ux - vx);
  const a = x * corners[0] + y * corners[1] + z * corners[2];
  const b = x * corners[3] + y * corners[4] + z * corners[5];
  const c = x * corners[6] + y * corners[7] + z * corners[8];
  const d = x * corners[9] + y * corners[10] + z * corners[11];
  const e = x * corners[12] + y * corners[13] + z * corners[14];
  const f = x * corners[15] + y * corners[16] + z * corners[17];
  const below = Math.min(d, e, f) - Math.max(a, b, c);
  const above = Math.min(a, b, c) - Math.max(d, e, f);
  const size = Math.abs(x) * reach[0] + Math.abs(y) * reach[1] + Math.abs(z) * reach[2];
  if (below > ROUNDING * size || above > ROUNDING * size) return APART;
  return -(below + above) > THIN * size ? OVERLAPPING : FLAT;
}

export function trianglesTouch(
  a: ReadonlyVec3,
  b: ReadonlyVec3,
  c: ReadonlyVec3,
  d: ReadonlyVec3,
  e: ReadonlyVec3,
  f: ReadonlyVec3,
): boolean {
  for (let axis = 0; axis < 3; axis++) {
    const firstLow = Math.min(a[axis], b[axis], c[axis]);
    const secondLow = Math.min(d[axis], e[axis], f[axis]);
    const firstHigh = Math.max(a[axis], b[axis], c[axis]);
    const secondHigh = Math.max(d[axis], e[axis], f[axis]);
    if (!(firstLow <= secondHigh && secondLow <= firstHigh)) return false;
    const origin = Math.max(firstLow, secondLow);
    corners[axis] = a[axis] - origin;
    corners[axis + 3] = b[axis] - origin;
    corners[axis + 6] = c[axis] - origin;
    corners[axis + 9] = d[axis] - origin;
    corners[axis + 12] = e[axis] - origin;
    corners[axis + 15] = f[axis] - origin;
    reach[axis] = Math.max(Math.abs(firstLow - secondLow), firstHigh - origin, secondHigh - origin);
  }
  let shown = OVERLAPPING;
  for (let start = 0; start < CORNERS; start += SECOND) {
    findEdge(start, start + 1);
    findEdge(start + 1, start + 2);
    shown |= lookAcross(start, start + 1);
    if (shown & APART) return false;
    findEdge(start + 2, start);
  }
  for (let edge = 0; edge < SECOND; edge++) {
    for (let other = SECOND; other < CORNERS; other++) shown |= lookAcross(edge, other);
    if (shown & APART) return false;
  }
  if (shown === OVERLAPPING) return true;
  for (let view = 0; view < 3; view++) {
    for (let axis = 0; axis < 3; axis++) directions[3 * VIEW + axis] = Number(axis === view);
    for (let edge = 0; edge < CORNERS; edge++) if (lookAcross(edge, VIEW) === APART) return false;
  }
  return true;
}
