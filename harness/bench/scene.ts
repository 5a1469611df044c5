import {
  type Frustum,
  frustumFromMatrix,
  mat4LookAt,
  mat4Multiply,
  mat4PerspectiveDegWebGPU,
} from 'twinmath';
import { Random } from '../../parity/random.ts';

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
