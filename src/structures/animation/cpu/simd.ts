// Poses by SIMD. The kernels run a piece at a time, so that each piece stays in the cache between its copy in and its
// copy out. Each function gives false if Wasm cannot run.

import { pieceOf } from '../../../arrays/pieces.ts';
import { gather, scatter } from '../../../arrays/streams.ts';
import { WINDOW_START } from '../../../bulk/workspace.ts';
import type { Forest } from '../../../operations/hierarchy/forest.ts';
import { mat4FromRotationTranslationScale } from '../../../operations/map/cpu/simd.generated.ts';
import { channelAt, type ClipTable, wrapTime } from '../clip.ts';
import {
  MATRIX_WORDS,
  SAMPLE_MOST_CHARACTERS,
  SAMPLE_MOST_JOINTS,
  SAMPLE_TIMES,
  SAMPLE_VALUES,
} from '../offsets.ts';
import { MORPH_PART, ROTATION_PART } from '../skeleton.ts';
import type { CheckedCall, CheckedPoses } from './poses.ts';
import { roundUp, withScratch } from './scratch.ts';
import { sampleRotations, sampleVectors, sampleWeights, skinMatrices } from './simd.generated.ts';

/** A large skeleton is sampled in parts, so that at least this many characters share the cost of opening a channel. */
const LEAST_CHARACTERS = 16;
/** A piece of matrices is the fewest whole characters that have this many joints. */
const COMPOSED_JOINTS = 512;
const QUAT_BYTES = 16;
const VEC3_BYTES = 12;

/**
 * It works in the window of the clip's own memory. A piece is a run of the joints of several characters, and morph
 * weights are taken as joints are.
 */
export function sampleWithSimd(
  clip: ClipTable,
  { count: total, inputs, outputs }: CheckedPoses,
  loop: boolean,
): boolean {
  const { skeleton } = clip.rig;
  const { workspace, start: table } = clip.block;
  if (!workspace) return false;
  const { duration } = clip;
  const times = workspace.floats.subarray(WINDOW_START / 4 + SAMPLE_TIMES);
  const values = workspace.floats.subarray(WINDOW_START / 4 + SAMPLE_VALUES);
  outputs.forEach((output, path) => {
    if (!output) return;
    const jointCount = path === MORPH_PART ? skeleton.morphCount : skeleton.jointCount;
    const fitting = Math.max(4 * Math.floor(SAMPLE_MOST_JOINTS / jointCount / 4), LEAST_CHARACTERS);
    const step = Math.min(fitting, roundUp(total), SAMPLE_MOST_CHARACTERS);
    const jointStep = Math.floor(SAMPLE_MOST_JOINTS / step);
    const sample = workspace.load(
      path === ROTATION_PART ? sampleRotations : path === MORPH_PART ? sampleWeights : sampleVectors,
    );
    for (let joint = 0; joint < jointCount; joint += jointStep) {
      const joints = Math.min(jointStep, jointCount - joint);
      const channel = table + 4 * channelAt(clip, path, joint);
      for (let first = 0; first < total; first += step) {
        const count = Math.min(step, total - first);
        gather(pieceOf(inputs[0], first, count), 0, count, times);
        if (loop) for (let i = 0; i < count; i++) times[i] = wrapTime(times[i], duration);
        sample(count, joints, table, channel, WINDOW_START, Number(first === 0));
        // Whole characters are one run of the output, and parts of them are a run each.
        const run = joints === jointCount ? count * joints : joints;
        for (let at = 0, to = first * jointCount + joint; at < count * joints; at += run, to += jointCount)
          scatter(output, to, run, at === 0 ? values : values.subarray(at * output.width));
      }
    }
  });
  return true;
}

/** Without `inverseBinds`, it gives world matrices. */
export function composeWithSimd(
  forest: Forest,
  inverseBinds: Float32Array | undefined,
  { count: characters, inputs, outputs }: CheckedCall,
): boolean {
  const joints = forest.count;
  const step = joints * Math.ceil(COMPOSED_JOINTS / joints);
  const room = roundUp(step);
  const lengths = {
    order: joints,
    parents: joints,
    binds: inverseBinds?.length ?? 0,
    rotations: 4 * room,
    translations: 3 * room,
    scales: 3 * room,
    matrices: MATRIX_WORDS * room,
  };
  return withScratch(lengths, (arrays, { buffer, load }) => {
    new Uint32Array(buffer, arrays.order.byteOffset).set(forest.order);
    new Uint32Array(buffer, arrays.parents.byteOffset).set(forest.parentsInOrder);
    if (inverseBinds) arrays.binds.set(inverseBinds);
    const parts = [arrays.rotations, arrays.translations, arrays.scales];
    const [rotations, translations, scales] = parts.map((part) => part.byteOffset);
    const { order, parents, binds, matrices } = arrays;
    const locals = [
      matrices.byteOffset,
      4 * MATRIX_WORDS,
      rotations,
      QUAT_BYTES,
      translations,
      VEC3_BYTES,
      scales,
      VEC3_BYTES,
    ];
    for (let first = 0, total = characters * joints; first < total; first += step) {
      const count = Math.min(step, total - first);
      parts.forEach((part, k) => gather(pieceOf(inputs[k], first, count), 0, count, part));
      load(mat4FromRotationTranslationScale)(roundUp(count), ...locals);
      load(skinMatrices)(
        count / joints,
        joints,
        order.byteOffset,
        parents.byteOffset,
        inverseBinds ? binds.byteOffset : 0,
        matrices.byteOffset,
      );
      scatter(outputs[0], first, count, matrices);
    }
  });
}
