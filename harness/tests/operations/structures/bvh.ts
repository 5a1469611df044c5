import { frustumFromMatrix, mat4Identity } from 'twinmath';
import * as bulk from 'twinmath/bulk';
import { createBvhCaster } from 'twinmath/compute';
import type { Parameter, Sample } from '../../../../src/arrays/operation.ts';
import { Capsule, Ray } from '../../../../src/arrays/signatures.generated.ts';
import { f32, struct, u32, vec3f, vec4f } from '../../../../src/layout/index.ts';
import type { Schema } from '../../../../src/layout/types.ts';
import { randomFloats } from '../../support/data.ts';
import { once, type QuerySample } from './sample.ts';

const triangles = once(() => bulk.createBvh({ positions: randomFloats(9 * 12, -1, 1) }));
const TREES = {
  triangles,
  instances: once(() =>
    bulk.createInstanceBvh([triangles()], {
      meshes: 0,
      matrices: bulk.mat4FromTranslation(randomFloats(9, -1, 1)),
    }),
  ),
};

interface Query {
  readonly name: 'raycastBvh' | 'raycastBvhAny' | 'closestInBvh' | 'sweepBvh' | 'penetrateBvh';
  readonly method?: 'raycast' | 'raycastAny' | 'closest';
  readonly parameters: readonly Parameter[];
  readonly fields?: Readonly<Record<string, Schema>>;
  readonly args: Sample['args'];
}

const rays: Pick<Query, 'parameters' | 'args'> = {
  parameters: [{ name: 'rays', type: Ray }],
  args: (count, floats) => [floats(8 * count).map((x, at) => [0, 9][(at % 8) - 6] ?? x)],
};

const QUERIES: readonly Query[] = [
  { name: 'raycastBvh', method: 'raycast', ...rays, fields: { index: u32, t: f32, u: f32, v: f32 } },
  { name: 'raycastBvhAny', method: 'raycastAny', ...rays },
  {
    name: 'closestInBvh',
    method: 'closest',
    parameters: [{ name: 'points', type: vec3f }],
    fields: { index: u32, point: vec3f, distance: f32 },
    args: (count, floats) => [floats(3 * count)],
  },
  {
    name: 'sweepBvh',
    parameters: [
      { name: 'capsules', type: Capsule },
      { name: 'motions', type: vec3f },
    ],
    fields: { index: u32, t: f32, point: vec3f, normal: vec3f },
    args: (count, floats) => [floats(7 * count).map((x, at) => (at % 7 === 6 ? 0.1 : x + 3)), [-4, -4, -4]],
  },
  {
    name: 'penetrateBvh',
    parameters: [{ name: 'capsules', type: Capsule }],
    fields: { index: u32, depth: f32, normal: vec3f, point: vec3f },
    args: (count, floats) => [floats(7 * count).map((x, at) => (at % 7 === 6 ? 0.1 : x))],
  },
];

function sampleOf({ name, method, parameters, fields, args }: Query, kind: keyof typeof TREES): QuerySample {
  const all = kind === 'instances' ? { ...fields, instance: u32 } : fields;
  const call = bulk[name] as (...given: unknown[]) => unknown;
  return {
    title: `${name} among ${kind}`,
    operation: { name: method ?? name, parameters, result: fields ? struct('Answer', all!) : u32 },
    args,
    onCpu: (...given) => call(...given.toSpliced(parameters.length, 0, TREES[kind]() as never)),
    // A search is slow to compile, and its arguments are handled alike for each kind of tree.
    onGpu:
      method && (kind === 'instances') === (method === 'raycast')
        ? (device) => createBvhCaster(device, TREES[kind]())
        : undefined,
    inPieces: 6000,
  };
}

/** A query that lists items has one shape, so the data that varies is the tree's. */
function listing(name: string, list: (bvh: bulk.Bvh, out?: Uint32Array) => Uint32Array): QuerySample {
  return {
    title: name,
    operation: { name, parameters: [{ name: 'spheres', type: vec4f }], result: u32 },
    args: (count, floats) => [floats(4 * count).map((x, at) => (at % 4 === 3 ? 0.1 : 2 * x))],
    onCpu: (spheres: Float32Array, out?: Uint32Array) => list(bulk.createBvh({ spheres }), out),
    onlyF32: true,
    copiesFirst: true,
    isList: true,
  };
}

const CAPSULE = [-3, 0, 0, -3, 1, 0, 0.3];

/** A ray that is sure to hit something. */
function rayAtNearest(bvh: bulk.Bvh): number[] {
  return [0, 0, 9, ...bulk.vec3Subtract(bulk.closestInBvh([0, 0, 9], bvh).point, [0, 0, 9]), 0, Infinity];
}

export const samples: readonly QuerySample[] = [
  ...QUERIES.flatMap((query) => [sampleOf(query, 'triangles'), sampleOf(query, 'instances')]),
  listing('overlapBvh', (bvh, out) => bulk.overlapBvh([0, 0, 0, 1.5], bvh, out)),
  listing(
    'raycastBvhAll',
    (bvh, index) => bulk.raycastBvhAll(rayAtNearest(bvh), bvh, index && { index }).index,
  ),
  {
    ...listing(
      'moveCapsule',
      (bvh) => new Uint32Array(Float32Array.from(bulk.moveCapsule(CAPSULE, [3, -1, 0], bvh).motion).buffer),
    ),
    ownOut: true,
  },
  listing('cullBvh', (bvh, out) => bulk.cullBvh(frustumFromMatrix(mat4Identity()), bvh, out)),
];
