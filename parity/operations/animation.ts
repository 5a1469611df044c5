// The animator and the skinning snippets against `twinmath/bulk`, in f32 and in f64.

import * as bulk from '../../src/entries/bulk.ts';
import { createAnimator, createCompute, skinDualQuat, skinLinear } from '../../src/entries/compute.ts';
import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import { skinWeights } from '../mirrors/shared/weights.ts';
import { defineCheck, inRounds, type Run } from '../runner/check.ts';
import type { Random } from '../runner/random.ts';
import { readBack, submitChecked } from '../runner/read-back.ts';
import { elementsOf, packed } from '../runner/twin.ts';
import { shuffledParents } from './hierarchy.ts';

export const K = 32;
const CASES_PER_ROUND = 1024;

/** Within 1.2 radians of the identity, with either sign, so that no blend is near half a turn, where it may jump. */
const turn = (random: Random, most = 1.2): math.Quat =>
  math.vec4Scale(math.quatFromAxisAngle(domains.unitVec3s(random), random.between(0, most)), random.sign());
const shift = domains.vec3s(0.1, 1);
const stretch = (random: Random): math.Vec3 => [0, 1, 2].map(() => random.between(0.8, 1.2)) as math.Vec3;

export const affine = (random: Random, most?: number): number[] => [
  ...math.mat4FromRotationTranslationScale(turn(random, most), shift(random), stretch(random)),
];

/** Tracks of every kind, with uneven times that some of them share, for most of the channels. */
export function drawTracks(random: Random, joints: number): bulk.Track[] {
  const paths = { rotation: turn, translation: shift, scale: stretch };
  const tracks: bulk.Track[] = [];
  for (let joint = joints - 1; joint >= 0; joint--) {
    for (const path of ['scale', 'rotation', 'translation'] as const) {
      if (random.chance(0.25)) continue;
      const interpolation = random.pick(['STEP', 'LINEAR', 'CUBICSPLINE'] as const);
      const cubic = interpolation === 'CUBICSPLINE';
      let time = -0.25;
      // Times in sixteenths make some samples fall on a key. Some are negative, and some repeat.
      const own = packed(random.integer(1, 9), () => [(time += random.integer(0, 8) / 16)]);
      const times = tracks.length > 0 && random.chance(0.3) ? random.pick(tracks).times : own;
      const values = packed(times.length, () => {
        const value: number[] = paths[path](random);
        if (!cubic) return value;
        const tangent = (): number[] => value.map(() => random.between(-0.3, 0.3));
        return [...tangent(), ...value.map((part) => (value[3] < 0 ? -part : part)), ...tangent()];
      });
      tracks.push({ joint, path, interpolation, times, values });
    }
  }
  return tracks;
}

export function drawSkeleton(random: Random, joints: number): bulk.SkeletonData {
  return {
    parents: shuffledParents(random, joints, joints, 0.1),
    rotations: packed(joints, () => turn(random)),
    translations: packed(joints, () => shift(random)),
    scales: packed(joints, () => stretch(random)),
    inverseBinds: packed(joints, () => affine(random)),
  };
}

type Mesh = Record<'positions' | 'normals' | 'weights', Float32Array> & { joints: Uint16Array };

export function drawMesh(random: Random, vertices: number, joints: number): Mesh {
  return {
    positions: packed(vertices, () => shift(random)),
    normals: packed(vertices, () => domains.unitVec3s(random)),
    joints: Uint16Array.from({ length: 4 * vertices }, () => random.integer(0, joints - 1)),
    weights: packed(vertices, () => skinWeights(random)),
  };
}

/** The first number that is further from the reference than `steps` allow, at the size of the largest. */
export function compare(
  label: string,
  actual: ArrayLike<number>,
  expected: Float64Array,
  steps: number,
): string[] {
  const bound = K * 2 ** -23 * steps * expected.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const at = expected.findIndex((value, i) => !(Math.abs(actual[i] - value) <= bound));
  return at < 0 ? [] : [`${label} has ${actual[at]} at ${at}, not ${expected[at]} ± ${bound}`];
}

/** What is wrong with one character's bounds, which must hold its vertices and be the union of its joints' boxes. */
function judgeBounds(label: string, box: Float32Array, mesh: Mesh, matrices: Float32Array): string[] {
  const { positions } = bulk.skinVertices(mesh, matrices);
  const at = positions.findIndex((value, i) => !(value >= box[i % 3] && value <= box[3 + (i % 3)]));
  if (at >= 0) return [`${label} leaves out vertex ${Math.floor(at / 3)}`];
  const weights = elementsOf(mesh.weights, 4);
  const boxes = elementsOf(matrices, 16).map(() => math.aabbEmpty());
  mesh.joints.forEach((joint, i) => {
    const vertex = i >> 2;
    if (mesh.weights[i] > 0 || (i % 4 === 0 && Math.max(...weights[vertex]) <= 0))
      math.aabbExpandPoint(boxes[joint], mesh.positions.subarray(3 * vertex), boxes[joint]);
  });
  const grownBy = (units: number): math.Aabb =>
    boxes.reduce((union, own, joint) => {
      if (math.aabbIsEmpty(own)) return union;
      const m = Float64Array.from(matrices.subarray(16 * joint, 16 * joint + 16));
      const farthest = math.vec3Max(math.vec3Negate(own.min), own.max);
      const margin = math.vec3Scale(math.mat4TransformPoint(m.map(Math.abs), farthest), units * 2 ** -23);
      const { min, max } = math.aabbTransform(m, own);
      return math.aabbUnion(union, { min: math.vec3Subtract(min, margin), max: math.vec3Add(max, margin) });
    }, math.aabbEmpty());
  // The kernel widens each box by 16 × 2^-23 of its terms, and its own rounding is under half of that.
  const [least, most] = [8, 24].map(grownBy).map(({ min, max }) => [...min, ...max]);
  const face = box.findIndex((value, i) => !((value - least[i]) * (value - most[i]) <= 0));
  return face < 0 ? [] : [`${label} has ${box[face]} at ${face}, not from ${least[face]} to ${most[face]}`];
}

async function checkCrowd({ device, resources, random }: Run, round: number): Promise<string[]> {
  // The first crowd has more characters than a workgroup has lanes.
  const [joints, count] = round === 0 ? [17, 130] : [random.integer(8, 40), random.integer(8, 40)];
  const data = drawSkeleton(random, joints);
  const skeleton = bulk.createSkeleton(data);
  const clips = [0, 1].map(() => bulk.createClip(skeleton, drawTracks(random, joints)));
  const rest = bulk.createClip(skeleton, []);
  const mesh = drawMesh(random, joints, joints);
  const drawTime = (): number[] => [random.pick([random.between(-0.5, 4), random.integer(0, 48) / 16])];
  const drawWeight = (): number[] => [random.pick([0, 1, 1, random.between(0, 1), random.between(0, 1)])];
  const times = clips.map(() => packed(count, drawTime));
  const weights = clips.map(() => packed(count, drawWeight));
  const mask = packed(joints, drawWeight);
  const masked = new Float32Array(count * joints).map(
    (_, i) => weights[1][Math.floor(i / joints)] * mask[i % joints],
  );
  const transforms = packed(count, () => affine(random));
  function onCpu([a, b]: (Float32Array | Float64Array)[]): ArrayLike<number> {
    const below = bulk.blendPoses(bulk.sampleClip(rest, a), bulk.sampleClip(clips[0], a), weights[0]);
    const pose = bulk.blendPoses(below, bulk.sampleClip(clips[1], b), masked);
    return bulk.mat4Multiply({ data: transforms, each: joints }, bulk.skinMatrices(skeleton, pose));
  }
  const expected = onCpu(times.map((list) => Float64Array.from(list))) as Float64Array;
  const levels = bulk.createHierarchy(data.parents).depth + 1;

  const animator = resources.keep(createAnimator(device, skeleton, clips, { meshes: [mesh] }));
  const output = {
    matrices: resources.upload(new Float32Array(16 * joints * count)),
    bounds: resources.upload(new Float32Array(6 * count)),
  };
  const layers = [
    { clips: 0, times: resources.upload(times[0]), weights: resources.upload(weights[0]) },
    {
      // An index that is too large means the last clip.
      clips: resources.upload(new Uint32Array(count).map(() => random.integer(1, 3))),
      times: resources.upload(times[1]),
      weights: resources.upload(weights[1]),
      jointWeights: { buffer: resources.upload(mask), repeat: true },
    },
  ];
  const options = { transforms: resources.upload(transforms) };
  await submitChecked(device, (encoder) => animator.animate(encoder, layers, output, options));
  const matrices = new Float32Array(await readBack(device, output.matrices));
  const bounds = elementsOf(new Float32Array(await readBack(device, output.bounds)), 6);
  return [
    ...compare('bulk', onCpu(times), expected, levels),
    ...compare('animate', matrices, expected, levels),
    ...elementsOf(matrices, 16 * joints)
      .flatMap((own, i) => judgeBounds(`character ${i}'s box`, bounds[i], mesh, own))
      .slice(0, 1),
  ];
}

async function checkSkinning({ device, resources, random }: Run): Promise<string[]> {
  const joints = random.integer(2, 40);
  const mesh = drawMesh(random, random.integer(2, CASES_PER_ROUND), joints);
  // All the joints share a turn, a scale and perhaps a mirror, and differ too little for a blend to lose its volume.
  const size = random.sign() * random.magnitude(1e-3, 1e3);
  const root = math.mat4FromRotationTranslationScale(
    domains.unitQuats(random),
    [size, 0, size],
    [size, size, size],
  );
  const matrices = packed(joints, () => [...math.mat4Multiply(root, Float64Array.from(affine(random, 0.8)))]);
  const slots = [0, 1, 2, 3].map((offset) => ({
    data: matrices,
    indices: { data: mesh.joints, stride: 4, offset },
  }));
  const compute = resources.keep(createCompute(device));
  const problems: string[] = [];
  for (const [method, snippet] of [
    ['linear', skinLinear],
    ['dualQuat', skinDualQuat],
  ] as const) {
    const expected = bulk.skinVertices(mesh, Float64Array.from(matrices), undefined, { method });
    const simd = bulk.skinVertices(mesh, matrices, undefined, { method });
    const args = [...slots, mesh.weights, mesh.positions, mesh.normals];
    const shaded = (await compute.map(snippet, args)) as Record<'position' | 'normal', Float32Array>;
    problems.push(
      ...compare(`bulk's ${method} positions`, simd.positions, expected.positions, 1),
      ...compare(`bulk's ${method} normals`, simd.normals, expected.normals, 2),
      ...compare(`${snippet.name}'s positions`, shaded.position, expected.positions, 1),
      ...compare(`${snippet.name}'s normals`, shaded.normal, expected.normals, 2),
    );
  }
  return problems;
}

export default [
  defineCheck({
    name: 'animate',
    rule: `error ≤ ${K} × 2^-23 × the levels × the largest entry; the bounds hold every skinned vertex`,
    reason:
      'Each level adds two interpolations, a local matrix and a product, which the GPU groups differently.',
    run: (run) => inRounds(run, 256, checkCrowd),
  }),
  defineCheck({
    name: 'skinVertices',
    rule: `error ≤ ${K} × 2^-23 × the largest coordinate, and twice that for a normal`,
    reason:
      'A weighted sum and a product. Dual quaternions add a split of each matrix, and a normal has two factors.',
    run: (run) => inRounds(run, CASES_PER_ROUND, checkSkinning),
  }),
];
