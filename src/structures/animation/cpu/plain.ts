// Poses by plain loops, in f64.

import { eachPiece, pieceOf } from '../../../arrays/pieces.ts';
import { ownStream, scatter } from '../../../arrays/streams.ts';
import { mat4x4f } from '../../../layout/primitives.ts';
import { type Quat, quatNormalize, quatSlerpShortest } from '../../../math/index.ts';
import { applyParents } from '../../../operations/hierarchy/cpu/plain.ts';
import * as loops from '../../../operations/map/cpu/loops.generated.ts';
import { type ClipTable, CUBIC, STEP } from '../clip.ts';
import type { CheckedCall } from './poses.ts';
import type { Rig } from '../skeleton.ts';

const value: Quat = [-0, -0, -0, -0];
const end: Quat = [-0, -0, -0, -0];

/** Leaves a channel's value at that time in `value`. The formulas are those of Appendix C of glTF 2.0. */
function sampleChannel(
  { words, floats }: ClipTable,
  channel: number,
  time: number,
  isRotation: boolean,
): void {
  const keys = words[4 * channel];
  const interpolation = words[4 * channel + 1];
  const times = words[4 * channel + 2];
  const values = words[4 * channel + 3];
  // The keys' times were rounded to f32, so a time that names a key must be rounded too.
  const rounded = Math.fround(time);
  let key = 0;
  for (let remaining = keys; remaining > 1; remaining -= remaining >> 1)
    if (floats[times + key + (remaining >> 1)] <= rounded) key += remaining >> 1;
  if (interpolation === STEP) {
    for (let k = 0; k < 4; k++) value[k] = floats[values + 4 * key + k];
    return;
  }
  const next = Math.min(key + 1, keys - 1);
  const span = floats[times + next] - floats[times + key];
  const t = span > 0 ? Math.max(0, (time - floats[times + key]) / span) : 0;
  if (interpolation === CUBIC) {
    const s = 1 - t;
    for (let k = 0, a = values + 12 * key + 4, b = values + 12 * next + 4; k < 4; k++, a++, b++) {
      value[k] =
        s * s * ((1 + 2 * t) * floats[a] + t * span * floats[a + 4]) +
        t * t * ((1 + 2 * s) * floats[b] - s * span * floats[b - 4]);
    }
    if (isRotation) quatNormalize(value, value);
    return;
  }
  for (let k = 0; k < 4; k++) {
    value[k] = floats[values + 4 * key + k];
    end[k] = floats[values + 4 * next + k];
  }
  if (isRotation) quatSlerpShortest(value, end, t, value);
  else for (let k = 0; k < 3; k++) value[k] += t * (end[k] - value[k]);
}

export function sampleWithLoops(
  table: ClipTable,
  { count: total, inputs, outputs }: CheckedCall<unknown>,
): void {
  const joints = table.rig.forest.count;
  eachPiece(inputs, total, ([times], first, count) => {
    outputs.forEach(({ data, offset, stride, width }, path) => {
      for (let i = 0, at = offset + first * joints * stride; i < count; i++) {
        const time = times.data[times.offset + i * times.stride];
        for (let joint = 0; joint < joints; joint++, at += stride) {
          sampleChannel(table, path * joints + joint, time, path === 0);
          for (let k = 0; k < width; k++) data[at + k] = value[k];
        }
      }
    });
  });
}

export function composeWithLoops(
  { forest, table }: Rig,
  { count: characters, inputs, outputs }: CheckedCall<unknown>,
): void {
  const { count } = forest;
  const matrices = ownStream(mat4x4f, new Float64Array(16 * count));
  const locals = { count, inputs: [matrices], outputs: [matrices] };
  const products = { ...locals, inputs: [matrices, ownStream(mat4x4f, table)] };
  for (let first = 0; first < characters * count; first += count) {
    for (let part = 0; part < 3; part++) locals.inputs[part] = pieceOf(inputs[part], first, count);
    loops.mat4FromRotationTranslationScale(locals);
    applyParents(forest, matrices);
    loops.mat4Multiply(products);
    scatter(outputs[0], first, count, matrices.data);
  }
}
