// Frustums, alone and with a shape that may be in view.

import * as math from '../../../src/math/f64.ts';
import * as domains from '../../domains/index.ts';

/** A frustum, and a sphere of its own scale that is about as often outside as not. */
export const frustumsAndSpheres: domains.Domain<[math.Frustum, math.Sphere]> = (random) => {
  const { eye, forward, lens, viewProj } = domains.cameras(random);
  const distance = lens[2] * random.magnitude(0.3, 1e4);
  const ahead = eye.map((component, i) => component + forward[i] * distance) as math.Vec3;
  const spread = distance * Math.min(Math.max(Math.tan(lens[0] / 2), 0.05), 2);
  return [
    math.frustumFromMatrix(viewProj),
    [...domains.near(random, ahead, 2 * spread), spread * random.magnitude(1e-3, 1)],
  ];
};

export const frustumsAndPoints: domains.Domain<[math.Frustum, math.Vec3]> = (random) => {
  const [frustum, [x, y, z]] = frustumsAndSpheres(random);
  return [frustum, [x, y, z] as math.Vec3];
};

export const frustumsAndBoxes: domains.Domain<[math.Frustum, math.Aabb]> = (random) => {
  const [frustum, [x, y, z, radius]] = frustumsAndSpheres(random);
  const reach = (sign: number): math.Vec3 =>
    [x, y, z].map((center) => center + sign * radius * random.between(0, 1)) as math.Vec3;
  return [frustum, { min: reach(-1), max: reach(1) }];
};

export const frustumsAndObbs: domains.Domain<[math.Frustum, math.Obb]> = (random) => {
  const [frustum, box] = frustumsAndBoxes(random);
  const halfExtents = math.vec3Scale(math.aabbSize(box), 0.5);
  return [frustum, { center: math.aabbCenter(box), halfExtents, rotation: domains.unitQuats(random) }];
};

/** The cube from −1 to 1. */
export const CUBE: math.Frustum = {
  planes: [
    [1, 0, 0, 1],
    [-1, 0, 0, 1],
    [0, 1, 0, 1],
    [0, -1, 0, 1],
    [0, 0, 1, 1],
    [0, 0, -1, 1],
  ],
};

/** A view down −Z with an infinite far plane. */
export const ENDLESS: math.Frustum = math.frustumFromMatrix(
  math.mat4PerspectiveDegReverseZ(90, 1, 0.5, Infinity),
);
