import * as bulk from 'twinmath/bulk';
import { type BufferRef, type CountOptions, createAnimator } from 'twinmath/compute';
import { f32, mat4x4f, struct, vec3f, vec4f } from '../../../../src/layout/index.ts';
import { once, type QuerySample } from './sample.ts';

const JOINTS = 2;
const skeleton = once(() => bulk.createSkeleton({ parents: [-1, 0], translations: [0, 0, 0, 0, 1, 0] }));
const clip = once(() =>
  bulk.createClip(skeleton(), [
    { joint: 0, path: 'rotation', times: [0, 1], values: [0, 0, 0, 1, 0.6, 0, 0, 0.8] },
    { joint: 1, path: 'translation', times: [0, 0.5, 1], values: [0, 1, 0, 1, 2, 3, 0, 1, 0] },
  ]),
);
const Pose = struct('Pose', { rotations: vec4f, translations: vec3f, scales: vec3f });
const RootMotion = struct('RootMotion', { rotations: vec4f, translations: vec3f });

/** A pose in which only the translations vary. */
const poseOf = (translations: Float32Array): bulk.PoseInput => ({
  rotations: [0, 0.6, 0, 0.8],
  translations,
  scales: [1, 2, 1],
});

export const samples: readonly QuerySample[] = [
  {
    title: 'sampleClip',
    operation: { name: 'sampleClip', parameters: [{ name: 'times', type: f32 }], result: Pose },
    args: (count, floats) => [floats(count)],
    room: (count) => JOINTS * count,
    onCpu: (times: Float32Array, out?: bulk.PoseOutput) => bulk.sampleClip(clip(), times, out),
  },
  {
    title: 'blendPoses',
    operation: { name: 'blendPoses', parameters: [{ name: 'translations', type: vec3f }], result: Pose },
    args: (count, floats) => [floats(3 * count)],
    onCpu: (translations: Float32Array, out?: bulk.PoseOutput) =>
      bulk.blendPoses(
        poseOf(translations),
        { rotations: [0, 0, 0, 1], translations: [1, 2, 3], scales: [1, 1, 1] },
        0.3,
        out,
      ),
  },
  {
    title: 'addPoses',
    operation: { name: 'addPoses', parameters: [{ name: 'translations', type: vec3f }], result: Pose },
    args: (count, floats) => [floats(3 * count)],
    onCpu: (translations: Float32Array, out?: bulk.PoseOutput) =>
      bulk.addPoses(
        poseOf(translations),
        { rotations: [0.6, 0, 0, 0.8], translations: [1, 2, 3], scales: [2, 1, 1] },
        { rotations: [0, 0, 0.6, 0.8], translations: [3, 2, 0], scales: [1, 1, 1] },
        0.3,
        out,
      ),
  },
  {
    title: 'rootMotion',
    operation: { name: 'rootMotion', parameters: [{ name: 'to', type: f32 }], result: RootMotion },
    args: (count, floats) => [floats(count)],
    onCpu: (to: Float32Array, out?: Float32Array) => bulk.rootMotion(clip(), 1, 0.25, to, out),
  },
  {
    title: 'jointMatrices',
    operation: {
      name: 'jointMatrices',
      parameters: [{ name: 'translations', type: vec3f }],
      result: mat4x4f,
    },
    args: (count, floats) => [floats(3 * count)],
    onCpu: (translations: Float32Array, out?: Float32Array) =>
      bulk.jointMatrices(skeleton(), poseOf(translations), out),
  },
  {
    title: 'skinMatrices',
    operation: { name: 'skinMatrices', parameters: [{ name: 'translations', type: vec3f }], result: mat4x4f },
    args: (count, floats) => [floats(3 * count)],
    onCpu: (translations: Float32Array, out?: Float32Array) =>
      bulk.skinMatrices(skeleton(), poseOf(translations), out),
  },
  {
    title: 'skinVertices',
    operation: { name: 'skinVertices', parameters: [{ name: 'positions', type: vec3f }], result: vec3f },
    args: (count, floats) => [floats(3 * count)],
    onCpu: (positions: Float32Array, out?: Float32Array) =>
      bulk.skinVertices(
        { positions, joints: [0, 1, 0, 0], weights: [0.25, 0.75, 0, 0] },
        bulk.skinMatrices(skeleton(), bulk.sampleClip(clip(), Float32Array.of(0.5))),
        out,
      ),
  },
  {
    title: 'createAnimator',
    operation: { name: 'animate', parameters: [{ name: 'times', type: f32 }], result: mat4x4f },
    args: (count, floats) => [floats(count)],
    room: (count) => JOINTS * count,
    onCpu: (times: Float32Array, out?: Float32Array) =>
      bulk.skinMatrices(skeleton(), bulk.sampleClip(clip(), times), out),
    copiesFirst: true,
    buffersOnly: true,
    onGpu(device) {
      const animator = createAnimator(device, skeleton(), [clip()]);
      const animate = (
        encoder: GPUCommandEncoder,
        times: BufferRef,
        matrices: BufferRef,
        options: CountOptions,
      ): void => animator.animate(encoder, [{ clips: 0, times }], { matrices }, options);
      return { encode: { animate }, destroy: () => animator.destroy() };
    },
  },
];
