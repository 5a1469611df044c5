// The animator's loops, additive layers, morph weights and joint matrices, against `twinmath/bulk` in f32 and in f64.

import * as bulk from '../../src/entries/bulk.ts';
import { createAnimator } from '../../src/entries/compute.ts';
import * as math from '../../src/math/f64.ts';
import { defineCheck, inRounds, type Run } from '../runner/check.ts';
import type { Random } from '../runner/random.ts';
import { readBack, submitChecked } from '../runner/read-back.ts';
import { elementsOf, packed } from '../runner/twin.ts';
import { affine, compare, drawMesh, drawSkeleton, drawTracks, K } from './animation.ts';

const LAYERS = 3;

/** Tracks of every kind for most of the morph weights: some for all of a joint's, and some for one. */
export function drawMorphTracks(random: Random, morphCounts: readonly number[]): bulk.Track[] {
  const tracks: bulk.Track[] = [];
  function add(joint: number, width: number, morph?: number): void {
    const interpolation = random.pick(['STEP', 'LINEAR', 'CUBICSPLINE'] as const);
    let time = -0.25;
    const own = packed(random.integer(1, 9), () => [(time += random.integer(0, 8) / 16)]);
    const times = tracks.length > 0 && random.chance(0.5) ? random.pick(tracks).times : own;
    const length = times.length * width * (interpolation === 'CUBICSPLINE' ? 3 : 1);
    const values = packed(length, () => [random.between(-0.5, 1.5)]);
    tracks.push({
      joint,
      path: 'weights',
      interpolation,
      times,
      values,
      ...(morph !== undefined && { morph }),
    });
  }
  morphCounts.forEach((count, joint) => {
    if (count > 0 && random.chance(0.6)) add(joint, count);
    else for (let morph = 0; morph < count; morph++) if (random.chance(0.7)) add(joint, 1, morph);
  });
  return tracks;
}

/** A mesh with eight joints to a vertex, of which most have no weight, and targets that move some of the vertices. */
function drawMorphedMesh(random: Random, joints: number, firstMorph: number, targets: number) {
  const vertices = 2 * joints;
  const drawSet = () => ({
    joints: drawMesh(random, vertices, joints).joints,
    weights: packed(4 * vertices, () => [random.chance(0.3) ? random.between(0.01, 1) : 0]),
  });
  const drawOffset = (): number[] =>
    random.chance(0.5) ? [0, 0, 0] : [0, 1, 2].map(() => random.between(-1, 1));
  const morphTargets = Array.from({ length: targets }, () => ({ positions: packed(vertices, drawOffset) }));
  const { positions } = drawMesh(random, vertices, joints);
  return { positions, ...drawSet(), moreJoints: [drawSet()], morphTargets, firstMorph };
}

type MorphedMesh = ReturnType<typeof drawMorphedMesh>;

/** The union of each joint's box, grown by as far as each target moves its vertices, and then moved by its matrix. */
function expectedBounds(mesh: MorphedMesh, matrices: Float32Array, morphWeights: Float32Array): Float64Array {
  const verticesOf = elementsOf(matrices, 16).map((): number[] => []);
  for (let vertex = 0; vertex < mesh.positions.length / 3; vertex++) {
    const joints = [mesh, ...mesh.moreJoints].flatMap((set) =>
      [4 * vertex, 4 * vertex + 1, 4 * vertex + 2, 4 * vertex + 3].flatMap((at) =>
        set.weights[at] > 0 ? set.joints[at] : [],
      ),
    );
    for (const joint of joints.length > 0 ? joints : [mesh.joints[4 * vertex]])
      verticesOf[joint].push(vertex);
  }
  const { min, max } = verticesOf.reduce((union, vertices, joint) => {
    if (vertices.length === 0) return union;
    const boxOf = (points: Float32Array, weight: number, start: math.Aabb): math.Aabb =>
      vertices.reduce(
        (box, vertex) => math.aabbExpandPoint(box, math.vec3Scale(points.subarray(3 * vertex), weight)),
        start,
      );
    const box = boxOf(mesh.positions, 1, math.aabbEmpty());
    mesh.morphTargets.forEach(({ positions }, i) => {
      const reach = boxOf(positions, morphWeights[mesh.firstMorph + i], { min: [0, 0, 0], max: [0, 0, 0] });
      math.vec3Add(box.min, reach.min, box.min);
      math.vec3Add(box.max, reach.max, box.max);
    });
    return math.aabbUnion(
      union,
      math.aabbTransform(Float64Array.from(matrices.subarray(16 * joint, 16 * joint + 16)), box),
    );
  }, math.aabbEmpty());
  return Float64Array.of(...min, ...max);
}

function judgeBounds(
  label: string,
  box: Float32Array,
  mesh: MorphedMesh,
  matrices: Float32Array,
  morphWeights: Float32Array,
): string[] {
  const { positions } = bulk.skinVertices(mesh, matrices, undefined, { morphWeights });
  const at = positions.findIndex((value, i) => !(value >= box[i % 3] && value <= box[3 + (i % 3)]));
  if (at >= 0) return [`${label} leaves out vertex ${Math.floor(at / 3)}`];
  // The kernel widens the box on purpose, once for the skinning and once for each target.
  return compare(label, box, expectedBounds(mesh, matrices, morphWeights), 1 + mesh.morphTargets.length);
}

async function checkLayers({ device, resources, random }: Run, round: number): Promise<string[]> {
  const [joints, count] = [random.integer(4, 16), round === 0 ? 70 : random.integer(8, 30)];
  const morphCounts = Array.from({ length: joints }, (_, joint) =>
    joint < 2 ? 5 - 3 * joint : random.pick([0, 0, 1, 6]),
  );
  const morphs = morphCounts.reduce((sum, own) => sum + own);
  const data = {
    ...drawSkeleton(random, joints),
    morphCounts,
    morphWeights: packed(morphs, () => [random.between(0, 1)]),
  };
  const skeleton = bulk.createSkeleton(data);
  // The last clip has no length, and so stays at time 0 when it loops.
  const clips = [random.between(0.5, 3), random.between(0.5, 3), 0].map((duration) =>
    bulk.createClip(skeleton, [...drawTracks(random, joints), ...drawMorphTracks(random, morphCounts)], {
      duration,
    }),
  );
  const rest = bulk.createClip(skeleton, []);
  const meshes = [drawMorphedMesh(random, joints, 1, 4)];
  const drawWeight = (): number[] => [random.pick([0, 1, random.between(0, 1), random.between(0, 1)])];
  const mask = packed(joints, drawWeight);
  const layers = Array.from({ length: LAYERS }, (_, layer) => {
    const clip = (layer + round) % clips.length;
    const { duration } = clips[clip];
    // Some times are within a rounding of a whole number of loops.
    const drawTime = (): number[] => [
      random.pick([random.between(-9, 9), random.between(0, 2000), duration * random.integer(1, 99)]),
    ];
    const reference =
      layer === 2 ? { clip: random.integer(0, 2), time: Math.fround(random.between(0, 2)) } : undefined;
    const isAdditive = layer > 0 || round % 2 === 1;
    return {
      clip,
      times: packed(count, drawTime),
      weights: packed(count, drawWeight),
      reference,
      isAdditive,
    };
  });
  const transforms = packed(count, () => affine(random));

  function onCpu(
    Floats: typeof Float32Array | typeof Float64Array,
  ): Record<string, Float32Array | Float64Array> {
    let pose: bulk.PoseInput = bulk.sampleClip(rest, new Floats(count));
    for (const { clip, times, weights, reference = { clip, time: 0 }, isAdditive } of layers) {
      const over = bulk.sampleClip(clips[clip], new Floats(times), undefined, { loop: true });
      const masked = new Floats(count * joints).map(
        (_, i) => weights[Math.floor(i / joints)] * mask[i % joints],
      );
      const from = bulk.sampleClip(clips[reference.clip], Floats.of(reference.time));
      pose = isAdditive ? bulk.addPoses(pose, over, from, masked) : bulk.blendPoses(pose, over, masked);
    }
    const places = { data: transforms, each: joints };
    return {
      matrices: bulk.mat4Multiply(places, bulk.skinMatrices(skeleton, pose)),
      jointMatrices: bulk.mat4Multiply(places, bulk.jointMatrices(skeleton, pose)),
      morphWeights: pose.morphWeights as Float32Array | Float64Array,
    };
  }

  const room = (words: number): GPUBuffer => resources.buffer(4 * words * count);
  const floatsIn = async (buffer: GPUBuffer): Promise<Float32Array> =>
    new Float32Array(await readBack(device, buffer));
  const animator = resources.keep(createAnimator(device, skeleton, clips, { meshes }));
  const output = {
    matrices: room(16 * joints),
    jointMatrices: room(16 * joints),
    morphWeights: room(morphs),
  };
  const bounds = room(6);
  const given = layers.map(({ clip, times, weights, reference, isAdditive }) => ({
    clips: clip,
    times: resources.upload(times),
    weights: resources.upload(weights),
    jointWeights: { buffer: resources.upload(mask), repeat: true },
    loop: true,
    additive: reference ?? isAdditive,
  }));
  const options = { transforms: resources.upload(transforms) };
  await submitChecked(device, (encoder) => animator.animate(encoder, given, { ...output, bounds }, options));

  const [simd, expected] = [onCpu(Float32Array), onCpu(Float64Array) as Record<string, Float64Array>];
  const levels = bulk.createHierarchy(data.parents).depth + 1;
  const results: Record<string, Float32Array> = {};
  const problems: string[] = [];
  for (const [name, buffer] of Object.entries(output)) {
    const steps = name === 'morphWeights' ? LAYERS : levels + LAYERS;
    results[name] = await floatsIn(buffer);
    problems.push(
      ...compare(`bulk's ${name}`, simd[name], expected[name], steps),
      ...compare(name, results[name], expected[name], steps),
    );
  }
  const [matrices, morphWeights] = [
    elementsOf(results.matrices, 16 * joints),
    elementsOf(results.morphWeights, morphs),
  ];
  const boxes = elementsOf(await floatsIn(bounds), 6);
  const loose = boxes.flatMap((box, i) =>
    judgeBounds(`character ${i}'s box`, box, meshes[0], matrices[i], morphWeights[i]),
  );
  return [...problems, ...loose.slice(0, 1)];
}

export default defineCheck({
  name: 'animateLayers',
  rule: `error ≤ ${K} × 2^-23 × (the layers, and a matrix's levels) × the largest entry; the bounds hold every morphed vertex`,
  reason:
    'Each layer adds a wrapped time, two samples and a blend, and each level a local matrix and a product.',
  run: (run) => inRounds(run, 128, checkLayers),
});
