// Poses by plain loops, in f64.

import { eachPiece, pieceOf } from '../../../arrays/pieces.ts';
import { ownStream, scatter } from '../../../arrays/streams.ts';
import { mat4x4f } from '../../../layout/primitives.ts';
import { applyParents, multiplyAffine } from '../../../operations/hierarchy/cpu/plain.ts';
import type { Forest } from '../../../operations/hierarchy/forest.ts';
import * as loops from '../../../operations/map/cpu/loops.generated.ts';
import { channelAt, type ClipTable, wrapTime } from '../clip.ts';
import { CHANNEL_WORDS, MATRIX_WORDS } from '../offsets.ts';
import { MORPH_PART, ROTATION_PART } from '../skeleton.ts';
import { Playhead } from './playhead.ts';
import type { CheckedCall, CheckedPoses } from './poses.ts';

/** A piece of matrices is the fewest whole characters that have this many joints. */
const COMPOSED_JOINTS = 128;

export function sampleWithLoops(
  table: ClipTable,
  { count: total, inputs, outputs }: CheckedPoses,
  loop: boolean,
): void {
  const { jointCount, morphCount } = table.rig.skeleton;
  const playhead = new Playhead(table);
  eachPiece(inputs, total, ([times], first, count) => {
    outputs.forEach((output, path) => {
      if (!output) return;
      const { data, offset, stride, width } = output;
      const channels = path === MORPH_PART ? morphCount : jointCount;
      const start = channelAt(table, path, 0);
      for (let i = 0, at = offset + first * channels * stride; i < count; i++) {
        const time = times.data[times.offset + i * times.stride];
        playhead.moveTo(loop ? wrapTime(time, table.duration) : time);
        for (let channel = 0; channel < channels; channel++, at += stride) {
          const value = playhead.sample(start + CHANNEL_WORDS * channel, path === ROTATION_PART);
          for (let k = 0; k < width; k++) data[at + k] = value[k];
        }
      }
    });
  });
}

/** Without `inverseBinds`, it gives world matrices. */
export function composeWithLoops(
  forest: Forest,
  inverseBinds: Float32Array | undefined,
  { count: characters, inputs, outputs }: CheckedCall,
): void {
  const joints = forest.count;
  const total = characters * joints;
  const step = Math.min(total, joints * Math.ceil(COMPOSED_JOINTS / joints));
  const worlds = ownStream(mat4x4f, new Float64Array(MATRIX_WORDS * step));
  const { data, offset, stride } = outputs[0];
  for (let first = 0; first < total; first += step) {
    const count = Math.min(step, total - first);
    const locals = inputs.map((input) => pieceOf(input, first, count));
    loops.mat4FromRotationTranslationScale({ count, inputs: locals, outputs: [worlds] });
    for (let i = 0; i < count; i += joints) applyParents(forest, worlds, i);
    if (!inverseBinds) {
      scatter(outputs[0], first, count, worlds.data);
      continue;
    }
    for (let i = 0; i < count;) {
      for (let bind = 0; bind < inverseBinds.length; bind += MATRIX_WORDS, i++)
        multiplyAffine(
          worlds.data,
          MATRIX_WORDS * i,
          inverseBinds,
          bind,
          data,
          offset + (first + i) * stride,
        );
    }
  }
}
