import * as bulk from 'twinmath/bulk';
import { Aabb } from '../../../../src/arrays/signatures.generated.ts';
import { u32, vec3f, vec4f } from '../../../../src/layout/index.ts';
import type { QuerySample } from './sample.ts';

/** What all lists of pairs share. Each sample's items are small enough for each to touch about one other. */
const PAIRS = {
  onlyF32: true,
  copiesFirst: true,
  isList: true,
  room: (count: number) => 16 * count,
} as const;
const sizeFor = (count: number): number => 0.6 / Math.cbrt(count);

/** A wall across the cube that the samples fill, and a shear that tilts the other mesh. */
const WALL = { positions: Float32Array.of(-9, -9, 0, 9, -9, 0, 0, 9, 0) };
const SHEAR = Float32Array.of(1, 0, 0.1, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);

function againstWall(positions: Float32Array): [bulk.Bvh, bulk.Bvh, Float32Array] {
  return [bulk.createBvh(WALL), bulk.createBvh({ positions }), SHEAR];
}

export const samples: readonly QuerySample[] = [
  {
    ...PAIRS,
    title: 'overlapPairs of spheres',
    operation: { name: 'overlapPairs', parameters: [{ name: 'spheres', type: vec4f }], result: u32 },
    args: (count, floats) => [floats(4 * count).map((x, at) => (at % 4 === 3 ? sizeFor(count) : x))],
    onCpu: (spheres: Float32Array, out?: Uint32Array) => bulk.overlapPairs({ spheres }, out),
  },
  {
    ...PAIRS,
    title: 'overlapPairs of boxes',
    operation: { name: 'overlapPairs', parameters: [{ name: 'aabbs', type: Aabb }], result: u32 },
    args: (count, floats) => [
      floats(6 * count).map((x, at, all) => (at % 6 < 3 ? x : all[at - 3] + 2 * sizeFor(count))),
    ],
    onCpu: (aabbs: Float32Array, out?: Uint32Array) => bulk.overlapPairs({ aabbs }, out),
  },
  {
    ...PAIRS,
    title: 'intersectBvhs',
    operation: { name: 'intersectBvhs', parameters: [{ name: 'positions', type: vec3f }], result: u32 },
    args: (count, floats) => [floats(3 * count)],
    onCpu: (positions: Float32Array, out?: Uint32Array) => bulk.intersectBvhs(...againstWall(positions), out),
  },
  {
    title: 'intersectBvhsAny',
    operation: { name: 'intersectBvhsAny', parameters: [{ name: 'positions', type: vec3f }], result: u32 },
    args: (count, floats) => [floats(3 * count)],
    onCpu: (positions: Float32Array) =>
      Uint32Array.of(Number(bulk.intersectBvhsAny(...againstWall(positions)))),
    onlyF32: true,
    ownOut: true,
  },
];
