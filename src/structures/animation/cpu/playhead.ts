import { type Quat, quatNormalize, quatSlerpShortest } from '../../../math/index.ts';
import type { ClipTable } from '../clip.ts';
import {
  CHANNEL_INTERPOLATION,
  CHANNEL_TIMELINE,
  CHANNEL_VALUE,
  CONSTANT,
  CUBIC,
  LINEAR,
  TIMELINE_KEYS,
  TIMELINE_ROW_WORDS,
  TIMELINE_TIMES,
  VECTOR_WORDS,
} from '../offsets.ts';

/** Reads a clip's channels at one time, in f64. The formulas are those of Appendix C of glTF 2.0. */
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
