// Tetrahedra in 4D, which bound a 4D solid as triangles bound a 3D one.

import { newVec3, newVec4 } from './internal/create.ts';
import type { Filled, ReadonlyVec4, Vec3, Vec4, WritableVec3, WritableVec4 } from './types.ts';
import { vec3Normalize } from './vec3.ts';
import { vec4Normalize, vec4Subtract } from './vec4.ts';

/** Where a hyperplane cuts a tetrahedron. A quad is the triangles (0, 1, 2) and (0, 2, 3). */
export interface TetrahedronSlice {
  /** 0, 3 or 4. */
  cornerCount: number;
  /** Counter-clockwise about `normal`. Those past `cornerCount` are zero. */
  corners: [Vec3, Vec3, Vec3, Vec3];
  /** Unit, or zero if there is no cut or the tetrahedron is flat. */
  normal: Vec3;
}
export interface WritableTetrahedronSlice {
  cornerCount: number;
  corners: WritableVec3[];
  normal: WritableVec3;
}

const ab = /* @__PURE__ */ newVec4<Vec4>();
const ac = /* @__PURE__ */ newVec4<Vec4>();
const ad = /* @__PURE__ */ newVec4<Vec4>();
const across = /* @__PURE__ */ new Float64Array(4);
const vertices = /* @__PURE__ */ new Float64Array(16);

/** The 4D cross product of the edges from `a`. The next call overwrites it. */
function crossOfEdges(a: ReadonlyVec4, b: ReadonlyVec4, c: ReadonlyVec4, d: ReadonlyVec4): Float64Array {
  const { 0: ux, 1: uy, 2: uz, 3: uw } = vec4Subtract(b, a, ab);
  const { 0: vx, 1: vy, 2: vz, 3: vw } = vec4Subtract(c, a, ac);
  const { 0: tx, 1: ty, 2: tz, 3: tw } = vec4Subtract(d, a, ad);
  const xy = vx * ty - vy * tx;
  const xz = vx * tz - vz * tx;
  const xw = vx * tw - vw * tx;
  const yz = vy * tz - vz * ty;
  const yw = vy * tw - vw * ty;
  const zw = vz * tw - vw * tz;
  across[0] = uz * yw - uy * zw - uw * yz;
  across[1] = ux * zw - uz * xw + uw * xz;
  across[2] = uy * xw - ux * yw - uw * xy;
  across[3] = ux * yz - uy * xz + uz * xy;
  return across;
}

/**
 * The unit normal `n` for which `det[b − a, c − a, d − a, n]` is positive, or zero for a flat tetrahedron.
 * Swapping any two vertices negates it. In a mesh to be sliced, it should point out of the solid.
 */
export function tetrahedronNormal<Out extends WritableVec4 = Vec4>(
  a: ReadonlyVec4,
  b: ReadonlyVec4,
  c: ReadonlyVec4,
  d: ReadonlyVec4,
  out: Out = newVec4(),
): Filled<Out> {
  return vec4Normalize(crossOfEdges(a, b, c, d), out);
}

/** An edge, as its lower and its upper vertex, in the 4 bits of its slot. */
function edge(slot: number, low: number, high: number): number {
  return (low | (high << 2)) << (4 * slot);
}

/** The edges that are cut, in order, with their number from bit 16 on. `above` and `on` have a bit per vertex. */
function cutEdges(above: number, on: number): number {
  if (above === 0 || above === 15) return 0;
  const rest = above & (above - 1);
  const threeAbove = (rest & (rest - 1)) !== 0;
  const twoAbove = rest !== 0 && !threeAbove;
  // (i, j, k, l) is always an even permutation, so the winding follows the tetrahedron's own.
  const lead = threeAbove ? 15 - above : above - rest;
  const i = 31 - Math.clz32(lead);
  const j = twoAbove ? 31 - Math.clz32(rest) : i ^ 1;
  const k = i ^ (((i ^ j) % 3) + 1);
  const l = i ^ j ^ k;
  if (threeAbove) return on !== 0 ? 0 : (3 << 16) | edge(0, i, j) | edge(1, i, l) | edge(2, i, k);
  if (!twoAbove) return (3 << 16) | edge(0, j, i) | edge(1, k, i) | edge(2, l, i);
  // Both edges from a vertex on the hyperplane are cut at that vertex, which is listed once.
  if (on === 15 - above) return 0;
  const start = edge(0, k, i) | edge(1, l, i);
  if (on === 0) return (4 << 16) | start | edge(2, l, j) | edge(3, k, j);
  return (3 << 16) | start | edge(2, on === 1 << l ? k : l, j);
}

/**
 * Cuts a tetrahedron with the hyperplane `w = sliceOffset`, and gives X, Y and Z. The normal is the 3D part of
 * {@link tetrahedronNormal}, so it is as accurate for a sliver of a cut as for a wide one.
 *
 * A vertex on the hyperplane counts as below it. A face that lies there therefore belongs to the tetrahedron
 * above it alone, and a touch at a point or an edge gives nothing. Neighbours give a shared edge's cut the same bits.
 */
export function tetrahedronSlice<Out extends WritableTetrahedronSlice = TetrahedronSlice>(
  a: ReadonlyVec4,
  b: ReadonlyVec4,
  c: ReadonlyVec4,
  d: ReadonlyVec4,
  sliceOffset: number,
  out: Out = {
    cornerCount: 0,
    corners: [newVec3(), newVec3(), newVec3(), newVec3()],
    normal: newVec3(),
  } as Out,
): Filled<Out> {
  for (let i = 0; i < 4; i++) {
    vertices[i] = a[i];
    vertices[4 + i] = b[i];
    vertices[8 + i] = c[i];
    vertices[12 + i] = d[i];
  }
  let above = 0;
  let on = 0;
  for (let i = 0; i < 4; i++) {
    if (vertices[4 * i + 3] > sliceOffset) above |= 1 << i;
    if (vertices[4 * i + 3] === sliceOffset) on |= 1 << i;
  }
  const edges = cutEdges(above, on);
  const count = edges >> 16;
  out.cornerCount = count;
  if (count > 0) vec3Normalize(crossOfEdges(a, b, c, d), out.normal);
  else out.normal[0] = out.normal[1] = out.normal[2] = 0;
  for (let slot = 0; slot < 4; slot++) {
    const corner = out.corners[slot];
    if (slot >= count) {
      corner[0] = corner[1] = corner[2] = 0;
      continue;
    }
    const low = 4 * ((edges >> (4 * slot)) & 3);
    const high = 4 * ((edges >> (4 * slot + 2)) & 3);
    const t = (sliceOffset - vertices[low + 3]) / (vertices[high + 3] - vertices[low + 3]);
    for (let i = 0; i < 3; i++) corner[i] = vertices[low + i] + t * (vertices[high + i] - vertices[low + i]);
  }
  return out;
}

/**
 * The boundary of a tesseract, or 4D hypercube, with edges of `size`, centred on the origin: 48 tetrahedra of 16
 * floats, which face outward. Each run of six is one cube: −X, +X, −Y, +Y, −Z, +Z, −W, +W. {@link tetrahedronSlice}
 * cuts one into 3D.
 *
 * @cpuOnly It builds a mesh.
 */
export function tesseractTetrahedra(size: number = 1): Float32Array<ArrayBuffer> {
  const mesh: Vec4[] = [];
  for (let cell = 0; cell < 8; cell++) {
    const axis = cell >> 1;
    const side = cell & 1 ? 1 : -1;
    const free = [0, 1, 2, 3].filter((other) => other !== axis);
    // Kuhn's triangulation: a path from the lowest corner to the highest for each order of the axes. Cubes
    // then split their shared squares along the same diagonal.
    for (const first of free) {
      for (const second of free.filter((other) => other !== first)) {
        const [a, b, c, d] = [[], [first], [first, second], free].map(
          (raised) => [0, 1, 2, 3].map((i) => (i === axis ? side : raised.includes(i) ? 1 : -1)) as Vec4,
        );
        mesh.push(...(tetrahedronNormal(a, b, c, d)[axis] * side > 0 ? [a, b, c, d] : [a, b, d, c]));
      }
    }
  }
  return Float32Array.from(mesh.flat(), (sign) => (sign * size) / 2);
}
