// Calls of operations are derived from their descriptions. Only `map`, the factories and the culler are listed.

import {
  createAnimator,
  createBvhCaster,
  createCompute,
  createDepthPyramid,
  createPointGrid,
  createSceneCuller,
} from 'twinmath/compute';
import { vec3Negate } from 'twinmath/wgsl';
import { toBuffers } from '../../../../parity/runner/levels.ts';
import { TEXTURE_BINDING } from '../../../../src/compute/flags.ts';
import type { Schema } from '../../../../src/layout/types.ts';
import { bufferOf, compute, device } from '../../support/gpu.ts';
import { outOf } from '../../support/samples.ts';
import { type Call, type Calls, callsOf } from '../call.ts';
import { animationCalls, clip, mesh, skeleton } from './animation.ts';
import { arrayOf, callOnArrays, describedCall, parts, scene, sceneCalls, views } from './bulk.ts';
import { bvh, closest, flags, hits, points, rays } from './bvh.ts';

const encoder = device.createCommandEncoder();
const bufferFor = (type: Schema): GPUBuffer => bufferOf(arrayOf(type));

function callOnBuffers(name: string): Call | undefined {
  const [operation, args] = describedCall(name) ?? [];
  if (!operation || !args) return undefined;
  const { parameters, result, bufferResult = result, bufferOptions = {} } = operation;
  return {
    run: Reflect.get(compute.encode, name),
    args: [
      encoder,
      ...toBuffers(operation, args, bufferOf),
      outOf(bufferResult, () => bufferOf(1024)),
      bufferOptions,
    ],
    types: [undefined, ...parameters.map(({ type }) => type), bufferResult],
    make: bufferFor,
  };
}

const culler = createSceneCuller(device, scene);
const { lists, draws } = culler.outputDescriptors();
const output = { lists: device.createBuffer(lists), draws: device.createBuffer(draws) };
const partBuffers = Object.fromEntries(
  Object.entries(parts).map(([name, { length }]) => [name, bufferOf(4 * length)]),
);
const pass = device.createRenderBundleEncoder({ colorFormats: ['rgba8unorm'] });

const pyramid = createDepthPyramid(device, { depth: 'WebGPU' });
const depthTexture = device.createTexture({ size: [1, 1], format: 'depth32float', usage: TEXTURE_BINDING });

const grid = createPointGrid(device, { capacity: 2 });

const listed = callsOf(
  {
    createPointGrid,
    'createPointGrid().build': grid.build.bind(grid),
    createCompute,
    createSceneCuller,
    createDepthPyramid,
    'createDepthPyramid().build': pyramid.build.bind(pyramid),
    'createSceneCuller().place': culler.place.bind(culler),
    'createSceneCuller().layoutVersion': culler.layoutVersion.bind(culler),
    'createCompute().map': compute.map,
    'createCompute().encode.map': compute.encode.map,
    'createSceneCuller().cull': culler.cull.bind(culler),
    'createSceneCuller().draw': culler.draw.bind(culler),
    'createSceneCuller().readCounts': culler.readCounts.bind(culler),
  },
  {
    createCompute: [device],
    createPointGrid: [device, { capacity: 2 }],
    'createPointGrid().build': [encoder, bufferOf(24), 1],
    createDepthPyramid: [device, { depth: 'WebGPU' }],
    'createDepthPyramid().build': [encoder, depthTexture],
    createSceneCuller: [device, scene],
    'createSceneCuller().place': [encoder, bufferOf(4), partBuffers],
    'createSceneCuller().layoutVersion': [output],
    'createCompute().map': [vec3Negate, [new Float32Array(6)], new Float32Array(6)],
    'createCompute().encode.map': [encoder, vec3Negate, [bufferOf(24)], bufferOf(24)],
    'createSceneCuller().cull': [encoder, views, output],
    'createSceneCuller().draw': [pass, output, { slot: 0 }],
    'createSceneCuller().readCounts': [output],
  },
);

const caster = createBvhCaster(device, bvh);
const buffersFor = (out: object): object =>
  Object.fromEntries(Object.keys(out).map((name) => [name, bufferOf(24)]));
const casterCalls = callsOf(
  Object.fromEntries(
    (['raycast', 'raycastAny', 'closest'] as const).flatMap((name) => [
      [`createBvhCaster().${name}`, Reflect.get(caster, name)],
      [`createBvhCaster().encode.${name}`, Reflect.get(caster.encode, name)],
    ]),
  ),
  {
    'createBvhCaster().raycast': [rays, hits],
    'createBvhCaster().raycastAny': [rays, flags],
    'createBvhCaster().closest': [points, closest],
    'createBvhCaster().encode.raycast': [encoder, bufferOf(rays), buffersFor(hits)],
    'createBvhCaster().encode.raycastAny': [encoder, bufferOf(rays), bufferOf(flags)],
    'createBvhCaster().encode.closest': [encoder, bufferOf(points), buffersFor(closest)],
  },
);

const animator = createAnimator(device, skeleton, [clip], { meshes: [mesh] });
const [clips, times, weights, jointWeights] = [4, 4, 4, 4].map((bytes) => bufferOf(bytes));
const animatorCalls = callsOf(
  { createAnimator, 'createAnimator().animate': animator.animate.bind(animator) },
  {
    createAnimator: [device, skeleton, [clip], { meshes: [mesh] }],
    'createAnimator().animate': [
      encoder,
      [{ clips, times, weights, jointWeights }],
      {
        matrices: bufferOf(64),
        jointMatrices: bufferOf(64),
        morphWeights: bufferOf(4),
        bounds: bufferOf(24),
      },
      { transforms: bufferOf(64) },
    ],
  },
);

const calls: Calls = (callee) => {
  const name = callee.split('.').at(-1)!;
  return (
    listed(callee) ??
    casterCalls(callee) ??
    sceneCalls(callee) ??
    animatorCalls(callee) ??
    animationCalls(callee) ??
    (callee.includes('.encode.') ? callOnBuffers(name) : callOnArrays(compute, name))
  );
};

export default calls;
