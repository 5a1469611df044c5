// Seeded arrays that the tests and the benchmarks share. It runs in Node and in a page.

import {
  type Frustum,
  frustumFromMatrix,
  mat4LookAt,
  mat4Multiply,
  mat4PerspectiveDegWebGPU,
} from 'twinmath';
import { Random } from '../../../parity/runner/random.ts';

/** From the middle of the cloud, it sees about a tenth. */
export const frustum: Frustum = frustumFromMatrix(
  mat4Multiply(
    mat4PerspectiveDegWebGPU(60, 16 / 9, 0.1, 1000),
    mat4LookAt([0, 0, 0], [1, 0.2, -2], [0, 1, 0]),
  ),
);

export function randomFloats(length: number, low: number, high: number, seed = 1): Float32Array<ArrayBuffer> {
  const random = new Random(seed);
  return new Float32Array(length).map(() => random.between(low, high));
}

/** A cloud of spheres 200 across, in no order. */
export function shuffledSpheres(count: number): Float32Array<ArrayBuffer> {
  return randomFloats(4 * count, -100, 100).map((value, i) =>
    i % 4 === 3 ? 0.1 + Math.abs(value) / 200 : value,
  );
}

/** The same spheres, cell by cell through a grid, so that neighbours are mostly culled alike. */
export function sortedSpheres(count: number): Float32Array<ArrayBuffer> {
  const spheres = shuffledSpheres(count);
  const cell = (at: number): number => Math.floor((spheres[at] + 100) / 12.5);
  const keys = Float64Array.from(
    { length: count },
    (_, i) => ((cell(4 * i) * 17 + cell(4 * i + 1)) * 17 + cell(4 * i + 2)) * count + i,
  ).sort();
  return spheres.map((_, at) => spheres[4 * (keys[at >> 2] % count) + (at & 3)]);
}

/** The box around each sphere. */
export function boxesAround(spheres: Float32Array): Float32Array<ArrayBuffer> {
  return new Float32Array((spheres.length / 4) * 6).map((_, at) => {
    const sphere = 4 * Math.floor(at / 6);
    return spheres[sphere + (at % 3)] + (at % 6 < 3 ? -1 : 1) * spheres[sphere + 3];
  });
}

/** A triangle across each sphere. */
export function trianglesAcross(spheres: Float32Array): Float32Array<ArrayBuffer> {
  const random = new Random(2);
  return new Float32Array((spheres.length / 4) * 9).map((_, at) => {
    const sphere = 4 * Math.floor(at / 9);
    return spheres[sphere + (at % 3)] + random.between(-2, 2) * spheres[sphere + 3];
  });
}

/** Rays from within the cloud, each aimed at one of its spheres. */
export function raysAt(spheres: Float32Array, count: number): Float32Array<ArrayBuffer> {
  const random = new Random(3);
  const rays = randomFloats(8 * count, -100, 100, 4);
  for (let at = 0; at < rays.length; at += 8) {
    const sphere = 4 * random.integer(0, spheres.length / 4 - 1);
    for (let k = 0; k < 3; k++) rays[at + 3 + k] = (spheres[sphere + k] ?? 0) - rays[at + k];
    rays.set([0, Infinity], at + 6);
  }
  return rays;
}
