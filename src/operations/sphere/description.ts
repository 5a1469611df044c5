// The arguments of sphereOfPoints, and the method that the CPU and the GPU share.
//
// A first pass finds how far the points extend in each of 66 directions, as for the extremal points of Larsson's "Fast
// and Tight Fitting Bounding Spheres" (2008). Only the extents are kept, since a maximum does not depend on the order
// of the points. A few steps then move the centre of the box to where the farthest of those planes is nearest. A
// second pass measures the farthest point from both centres, and the smaller sphere is the result.

import type { Operation, Sample } from '../../arrays/operation.ts';
import { vec3f, vec4f } from '../../layout/primitives.ts';

export const SPHERE_OF_POINTS: Operation = {
  name: 'sphereOfPoints',
  parameters: [{ name: 'points', type: vec3f }],
  result: vec4f,
};

export const samples: readonly Sample[] = [
  { operation: SPHERE_OF_POINTS, args: (count, floats) => [floats(3 * count)], room: () => 1 },
];
