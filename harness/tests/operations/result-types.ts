// The type check is this file's test. An `out` of `undefined` holds the place before the options, and must leave a
// call with the type of the arrays that it makes. The matrix types of `twinmath/f64` must be those of its results.

import * as bulk from 'twinmath/bulk';
import type { Compute } from 'twinmath/compute';
import * as f64 from 'twinmath/f64';
import { aabbExpandMargin, vec3Normalize } from 'twinmath/wgsl';

const [floats, words] = [new Float32Array(16), new Uint32Array(4)];
const view = { matrix: floats, position: [0, 0, 0, 0] } as const;

export const newWords = async (compute: Compute): Promise<Uint32Array[]> => [
  bulk.sortIndices(floats, undefined, {}),
  await compute.sortIndices(floats, undefined, {}),
  await compute.prefixSum(words, undefined, {}),
];

export const newFloats = async (compute: Compute): Promise<Float32Array[]> => [
  bulk.raycastAabbs(floats, floats, undefined, {}).t,
  bulk.raycastSpheres(floats, floats, undefined, {}).t,
  bulk.raycastTriangles(floats, floats, undefined, {}).t,
  await compute.map(vec3Normalize, [floats], undefined, {}),
  (await compute.map(aabbExpandMargin, [floats, 1], undefined, {})).min,
  (await compute.raycastSpheres(floats, floats, undefined, {})).t,
  (await compute.boundsOfPoints(floats, undefined, {})).min,
  (await compute.boundsOfGroups(floats, 2, undefined, {})).min,
  await compute.sphereOfPoints(floats, undefined, {}),
  await compute.composeHierarchy(floats, floats, floats, [], undefined, {}),
  (await compute.sliceTetrahedra(view, floats, undefined, {})).normals,
];

export const doubles: [f64.Mat2, f64.Mat3, f64.Mat4] = [
  f64.mat2Identity(),
  f64.mat3Identity(),
  f64.mat4Identity(),
];
