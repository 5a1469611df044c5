import * as math from 'twinmath';
import * as bulk from 'twinmath/bulk';
import { createAnimator } from 'twinmath/compute';
import { expect, test } from 'vitest';
import { meshes, run, skeleton, walk } from '../../../harness/site/demo/crowd/character.ts';
import { expectClose } from '../../../harness/tests/support/close.ts';
import {
  bufferOf,
  compute,
  device,
  readBuffer,
  submit,
  watchDevice,
} from '../../../harness/tests/support/gpu.ts';
import { Random } from '../../../parity/runner/random.ts';

const JOINTS = skeleton.jointCount;
const COUNT = 45;
const random = new Random(1, 'animator');
const listOf = (length, most) => Float32Array.from({ length }, () => random.between(0, most));
const floatsIn = async (buffer) => new Float32Array(await readBuffer(buffer));
const outputFor = (count, joints) => ({
  matrices: bufferOf(64 * joints * count),
  bounds: bufferOf(24 * count),
});

test.each([
  ['at once', {}],
  ['in batches', { maxStorageBufferBindingSize: 65_536 }],
])('the real crowd is layered and placed as on the CPU, and bounded closely, %s', async (_, limits) => {
  const watched = watchDevice(limits);
  const animator = createAnimator(watched.device, skeleton, [walk, run], { meshes });
  const [times, weights, mask] = [listOf(COUNT, 1), listOf(COUNT, 1), listOf(JOINTS, 1)];
  const transforms = bulk.mat4FromRotationTranslationScale([0, 0.6, 0, 0.8], listOf(3 * COUNT, 9), [1, 1, 1]);
  const layers = [
    { clips: 0, times: bufferOf(times), weights: 0.75 },
    {
      clips: bufferOf(new Uint32Array(COUNT).map((_zero, i) => 1 + (i % 3))),
      times: 0.3,
      weights: bufferOf(weights),
      jointWeights: { buffer: bufferOf(mask), repeat: true },
    },
  ];
  const output = outputFor(COUNT, JOINTS);
  const options = { transforms: bufferOf(transforms) };
  await submit((encoder) => animator.animate(encoder, layers, output, options));

  const rest = bulk.sampleClip(bulk.createClip(skeleton, []), times);
  const below = bulk.blendPoses(rest, bulk.sampleClip(walk, times), 0.75);
  const layered = new Float32Array(COUNT * JOINTS).map(
    (_zero, i) => weights[Math.floor(i / JOINTS)] * mask[i % JOINTS],
  );
  const pose = bulk.blendPoses(below, bulk.sampleClip(run, new Float32Array(COUNT).fill(0.3)), layered);
  const matrices = await floatsIn(output.matrices);
  expectClose(
    matrices,
    bulk.mat4Multiply({ data: transforms, each: JOINTS }, bulk.skinMatrices(skeleton, pose)),
    1e-5,
  );

  const bounds = await floatsIn(output.bounds);
  for (let i = 0; i < COUNT; i++) {
    const own = matrices.subarray(16 * JOINTS * i, 16 * JOINTS * (i + 1));
    const boxes = meshes.map((mesh) => bulk.boundsOfPoints(bulk.skinVertices(mesh, own).positions));
    const { min, max } = math.aabbUnion(...boxes);
    const gaps = [0, 1, 2].flatMap((k) => [min[k] - bounds[6 * i + k], bounds[6 * i + 3 + k] - max[k]]);
    expect(Math.min(...gaps)).toBeGreaterThanOrEqual(0);
    expect(Math.max(...gaps)).toBeLessThan(0.25);
  }

  const pipelines = watched.made.createComputePipeline;
  await submit((encoder) => animator.animate(encoder, layers, output, options));
  expect(watched.made.createComputePipeline).toBe(pipelines);
  animator.destroy();
  expect(watched.alive.size).toBe(0);
});

const lone = bulk.createSkeleton({ parents: [-1] });
const slide = bulk.createClip(lone, [
  { joint: 0, path: 'translation', times: [0, 1], values: [0, 0, 0, 40, 0, 0] },
]);
const cube = { positions: [-1, -1, -1, 1, 1, 1], joints: [0, 0, 0, 0], weights: [1, 0, 0, 0] };

test('the bounds follow a joint that moves away, and feed a cull on the same encoder', async () => {
  const animator = createAnimator(device, lone, [slide], { meshes: [cube] });
  const [output, other] = [outputFor(3, 1), outputFor(1, 1)];
  const visible = { indices: bufferOf(12), visibleCount: bufferOf(4) };
  const view = math.mat4LookAt([40, 0, 10], [40, 0, 0], [0, 1, 0]);
  const frustum = math.frustumFromMatrix(math.mat4Multiply(math.mat4PerspectiveRadWebGPU(1, 1, 1, 99), view));
  await submit((encoder) => {
    animator.animate(
      encoder,
      [{ clips: 0, times: bufferOf(Float32Array.of(-Infinity, Infinity, 0.5)) }],
      output,
    );
    animator.animate(encoder, [{ clips: 0, times: 0.25 }], other);
    animator.animate(encoder, [{ clips: 0, times: 1 }], other, { count: 0 });
    compute.encode.cullAabbs(encoder, frustum, output.bounds, visible);
  });
  expectClose((await floatsIn(output.bounds)).subarray(6, 12), [39, -1, -1, 41, 1, 1], 1e-5);
  expectClose(await floatsIn(other.bounds), [9, -1, -1, 11, 1, 1], 1e-5);
  expect(new Uint32Array(await readBuffer(visible.visibleCount))[0]).toBe(1);
  expect(new Uint32Array(await readBuffer(visible.indices))[0]).toBe(1);
  animator.destroy();
});

test('joint weights alone can tell how many characters there are', async () => {
  const animator = createAnimator(device, lone, [slide]);
  const { matrices } = outputFor(3, 1);
  const layers = [{ clips: 0, times: 1, jointWeights: bufferOf(Float32Array.of(0.25, 0.5, 1)) }];
  await submit((encoder) => animator.animate(encoder, layers, { matrices }));
  expectClose(
    (await floatsIn(matrices)).filter((_, i) => i % 16 === 12),
    [10, 20, 40],
  );
  animator.destroy();
});

test('morph weights, joint matrices and bounds each come without the others, in batches', async () => {
  const { device: small } = watchDevice({ maxStorageBufferBindingSize: 65_536 });
  const face = bulk.createSkeleton({ parents: [-1], translations: [0, 5, 0], morphCounts: [40] });
  const grow = bulk.createClip(face, [
    { joint: 0, path: 'weights', morph: 39, times: [0, 1], values: [0, -3] },
  ]);
  const morphed = { ...cube, morphTargets: [{ positions: [0, 0, 0, -1, 0, 0] }], firstMorph: 39 };
  const animator = createAnimator(small, face, [grow], { meshes: [morphed] });
  const count = 700;
  const times = listOf(count, 5);
  const layers = [{ clips: 0, times: bufferOf(times), loop: true }];
  const [morphWeights, jointMatrices, output] = [
    bufferOf(160 * count),
    bufferOf(64 * count),
    outputFor(count, 1),
  ];
  await submit((encoder) => {
    for (const own of [{ morphWeights }, { jointMatrices }, output]) animator.animate(encoder, layers, own);
  });
  const pose = bulk.sampleClip(grow, times, undefined, { loop: true });
  expectClose(await floatsIn(morphWeights), pose.morphWeights, 1e-5);
  expectClose(await floatsIn(jointMatrices), bulk.jointMatrices(face, pose));
  expectClose(
    await floatsIn(output.bounds),
    [...times].flatMap((time) => [-1, 4, -1, 1 + 3 * (time % 1), 6, 1]),
    1e-4,
  );
  expect(() => createAnimator(device, lone, [slide], { meshes: [morphed] })).toThrow('has 0 morph weights');
  animator.destroy();
});

test('misuse throws, and names its cause', () => {
  const animator = createAnimator(device, skeleton, [walk]);
  const { matrices, bounds } = outputFor(2, JOINTS);
  const layer = { clips: 0, times: bufferOf(8) };
  const animate =
    (layers, output = { matrices }) =>
    () =>
      animator.animate(device.createCommandEncoder(), layers, output);
  expect(animate([])).toThrow('at least one layer');
  expect(animate([{ ...layer, clips: 1 }])).toThrow('layers[0].clips is 1');
  expect(animate([{ clips: 0 }])).toThrow('layers[0].times is undefined');
  expect(animate([{ ...layer, weights: bufferOf(12) }])).toThrow('layers[0].weights has 3 elements');
  expect(animate([{ ...layer, jointWeights: bufferOf(4 * JOINTS) }])).toThrow(
    `must have room for ${2 * JOINTS}`,
  );
  expect(animate([{ ...layer, times: bufferOf(12) }])).toThrow(`output.matrices has room for ${2 * JOINTS}`);
  expect(animate([layer], { matrices, bounds: matrices })).toThrow('overlaps');
  expect(animate([{ ...layer, loop: 1 }])).toThrow('layers[0].loop is 1');
  expect(animate([{ ...layer, additive: { clip: 1 } }])).toThrow('layers[0].additive.clip is 1');
  expect(animate([layer], {})).toThrow('no field to write to');
  expect(animate([layer], { bounds })).toThrow('worked out from the matrices');
  expect(animate([layer], { matrices, bounds })).toThrow('there is no mesh to bound');
  expect(() => createAnimator(device, skeleton, [walk, slide])).toThrow(
    'clips[1] was made for another skeleton',
  );
  expect(() => createAnimator(device, lone, [slide], { meshes })).toThrow('meshes[0].joints has');
  animator.destroy();
  expect(animate([layer])).toThrow('destroy() was called');
});
