// Poses by plain loops, in f64.

import { eachPiece, pieceOf } from '../../../arrays/pieces.ts';
import { ownStream, scatter } from '../../../arrays/streams.ts';
import { mat4x4f } from '../../../layout/primitives.ts';
import { type Quat, quatNormalize, quatSlerpShortest } from '../../../math/index.ts';
import { applyParents, multiplyAffine } from '../../../operations/hierarchy/cpu/plain.ts';
import type { Forest } from '../../../operations/hierarchy/forest.ts';
import * as loops from '../../../operations/map/cpu/loops.generated.ts';
import { type ClipTable, wrapTime } from '../clip.ts';
import {
  CHANNEL_INTERPOLATION,
  CHANNEL_TIMELINE,
  CHANNEL_VALUE,
  CHANNEL_WORDS,
  CONSTANT,
  CUBIC,
  LINEAR,
  MATRIX_WORDS,
  TIMELINE_KEYS,
  TIMELINE_ROW_WORDS,
  TIMELINE_TIMES,
  VECTOR_WORDS,
} from '../offsets.ts';
import { MORPH_PART } from '../skeleton.ts';
import type { CheckedCall, CheckedPoses } from './poses.ts';

/** A piece of matrices is the fewest whole characters that have this many joints. */
const COMPOSED_JOINTS = 128;

/** Reads a clip's channels at one time. The formulas are those of Appendix C of glTF 2.0. */
export class Playhead {
  readonly #words: Uint32Array;
  readonly #floats: Float32Array;
  readonly #value: Quat = [-0, -0, -0, -0];
  readonly #end: Quat = [-0, -0, -0, -0];
  #time = NaN;
  /** The timeline that was last searched for that time, and the place on it. */
  #timeline = -1;
  #row = 0;
  #nextRow = 0;
  #fraction = NaN;
  #span = NaN;

  constructor({ words, floats }: ClipTable) {
    this.#words = words;
    this.#floats = floats;
  }

  moveTo(time: number): void {
    this.#time = time;
    this.#timeline = -1;
  }

  /** Finds the last key that is not after the time, or else the first. */
  #search(timeline: number): void {
    const floats = this.#floats;
    const keys = this.#words[timeline + TIMELINE_KEYS];
    const rowWords = this.#words[timeline + TIMELINE_ROW_WORDS];
    const times = timeline + TIMELINE_TIMES;
    // The keys' times were rounded to f32, so a time that names a key must be rounded too.
    const rounded = Math.fround(this.#time);
    let key = 0;
    for (let remaining = keys; remaining > 1; remaining -= remaining >> 1)
      key += (remaining >> 1) * Number(floats[times + key + (remaining >> 1)] <= rounded);
    const next = Math.min(key + 1, keys - 1);
    this.#timeline = timeline;
    this.#row = key * rowWords;
    this.#nextRow = next * rowWords;
    this.#span = floats[times + next] - floats[times + key];
    this.#fraction = this.#span > 0 ? Math.max(0, (this.#time - floats[times + key]) / this.#span) : 0;
  }

  /** The value of the channel at that word of the table. It lasts until the next call. */
  sample(channel: number, isRotation: boolean): Quat {
    const floats = this.#floats;
    const value = this.#value;
    const interpolation = this.#words[channel + CHANNEL_INTERPOLATION];
    const timeline = this.#words[channel + CHANNEL_TIMELINE];
    const column = this.#words[channel + CHANNEL_VALUE];
    if (interpolation !== CONSTANT && timeline !== this.#timeline) this.#search(timeline);
    const a = interpolation === CONSTANT ? column : column + this.#row;
    const b = column + this.#nextRow;
    const t = this.#fraction;
    for (let k = 0; k < 4; k++) value[k] = floats[a + k];
    if (interpolation === CUBIC) {
      const s = 1 - t;
      for (let k = 0; k < 4; k++) {
        value[k] =
          s * s * ((1 + 2 * t) * value[k] + t * this.#span * floats[a + VECTOR_WORDS + k]) +
          t * t * ((1 + 2 * s) * floats[b + k] - s * this.#span * floats[b - VECTOR_WORDS + k]);
      }
      if (isRotation) quatNormalize(value, value);
    } else if (interpolation === LINEAR && isRotation) {
      for (let k = 0; k < 4; k++) this.#end[k] = floats[b + k];
      quatSlerpShortest(value, this.#end, t, value);
    } else if (interpolation === LINEAR)
      for (let k = 0; k < 3; k++) value[k] += t * (floats[b + k] - value[k]);
    return value;
  }
}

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
      for (let i = 0, at = offset + first * channels * stride; i < count; i++) {
        const time = times.data[times.offset + i * times.stride];
        playhead.moveTo(loop ? wrapTime(time, table.duration) : time);
        for (let channel = 0; channel < channels; channel++, at += stride) {
          const value = playhead.sample(CHANNEL_WORDS * (path * jointCount + channel), path === 0);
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
