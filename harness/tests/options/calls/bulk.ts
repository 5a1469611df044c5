// Calls of functions and operations are derived from their descriptions. Only scenes are listed.

import { mat4Identity } from 'twinmath';
import * as bulk from 'twinmath/bulk';
import type { Operation } from '../../../../src/arrays/operation.ts';
import { packingOf, type WordArray } from '../../../../src/arrays/packing.ts';
import * as signatures from '../../../../src/arrays/signatures.generated.ts';
import type { Schema } from '../../../../src/layout/types.ts';
import { outOf, samples } from '../../support/samples.ts';
import { type Call, type Calls, callsOf } from '../call.ts';
import { animationCalls } from './animation.ts';
import { bvhCalls } from './bvh.ts';
import { pairCalls } from './pairs.ts';

const COUNT = 2;

export function arrayOf(type: Schema): WordArray {
  const { arrayType, width } = packingOf(type);
  return new arrayType(COUNT * width);
}

/** The description of an operation or a function, and the arguments before `out`. */
export function describedCall(name: string): [Operation, unknown[]] | undefined {
  const sample = samples.find((candidate) => candidate.name === name);
  if (sample) return [sample.operation, sample.argsFor(COUNT)];
  const signature: Operation | undefined = Reflect.get(signatures, name);
  return signature?.parameters && [signature, signature.parameters.map(({ type }) => arrayOf(type!))];
}

export function callOnArrays(methods: object, name: string): Call | undefined {
  const [operation, args] = describedCall(name) ?? [];
  if (!operation || !args) return undefined;
  return {
    run: Reflect.get(methods, name),
    args: [...args, outOf(operation.result, arrayOf)],
    types: [...operation.parameters.map(({ type }) => type), operation.result],
    make: arrayOf,
  };
}

const meshes: bulk.SceneMesh[] = [{ bounds: [0, 0, 0, 1], levels: [{ indexCount: 3 }] }];
export const scene = bulk.createScene(meshes, { capacity: 999 });
export const views = [{ viewProj: mat4Identity() }];
const placement = { position: [0, 0, 0] } as const;
export const parts = { positions: [0, 0, 0], rotations: [0, 0, 0, 1], scales: [1, 1, 1], data: [0] };
// Matrices may not come with the other parts, but that is checked after each has been read.
const placements = { ...parts, matrices: mat4Identity() };
const ids = scene.addMany(0, { data: [0, 0] });

export const sceneCalls = callsOf(
  {
    ...bulk,
    'createScene().add': scene.add.bind(scene),
    'createScene().update': scene.update.bind(scene),
    'createScene().addMesh': scene.addMesh.bind(scene),
    'createScene().addMany': scene.addMany.bind(scene),
    'createScene().updateMany': scene.updateMany.bind(scene),
    'createScene().removeMany': scene.removeMany.bind(scene),
  },
  {
    createScene: [meshes, { capacity: 9 }],
    'createScene().addMesh': [meshes[0]],
    'createScene().addMany': [0, placements],
    'createScene().updateMany': [ids, placements],
    'createScene().removeMany': [ids],
    'createScene().add': [0, placement],
    'createScene().update': [scene.add(0, placement), placement],
    cullScene: [scene, views],
    createDepthPyramid: [{ depth: 'WebGPU' }],
  },
);

const calls: Calls = (callee) =>
  sceneCalls(callee) ??
  bvhCalls(callee) ??
  pairCalls(callee) ??
  animationCalls(callee) ??
  callOnArrays(bulk, callee);

export default calls;
