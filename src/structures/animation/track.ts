// Checks one of glTF's animation tracks, and reads it as channels in f32.

import { checkAttached, tagOf } from '../../arrays/streams.ts';
import { checkScalars } from '../../arrays/values.ts';
import { mustBe } from '../../core/describe.ts';
import { f32 } from '../../layout/primitives.ts';
import { CONSTANT, CUBIC, LINEAR, STEP } from './offsets.ts';
import { checkAllFinite, MORPH_PART, normalizeRotations, PART_WIDTHS, ROTATION_PART } from './skeleton.ts';

type Floats = Float32Array | Float64Array | readonly number[];

/** One of glTF's animation channels, with its sampler. */
export interface Track {
  /** The index of the joint that it moves. */
  readonly joint: number;
  /** Which part of the joint's pose it sets. A value of `'weights'` has a number for each of the joint's morph weights. */
  readonly path: 'rotation' | 'translation' | 'scale' | 'weights';
  /** Which of the joint's morph weights a track of `'weights'` sets, if it sets only one. */
  readonly morph?: number;
  /**
   * How it goes from key to key. `'STEP'` holds the earlier value. `'LINEAR'`, the default, is a straight line or, for a
   * rotation, a slerp the short way round. `'CUBICSPLINE'` is a Hermite curve with tangents per second, and may have a
   * single key.
   */
  readonly interpolation?: 'STEP' | 'LINEAR' | 'CUBICSPLINE';
  /** The time of each key, in seconds and in order. A time may be negative. At a repeated time, the later key holds. */
  readonly times: Floats;
  /**
   * A value for each time or, for `'CUBICSPLINE'`, an in-tangent, a value and an out-tangent. Rotations and weights
   * may be normalised integers.
   */
  readonly values: Floats | Int8Array | Uint8Array | Int16Array | Uint16Array;
}

/** One part of one joint's pose, or one morph weight, over time. A constant channel has one value, whatever its times are. */
export interface Channel {
  readonly interpolation: number;
  readonly times: Float32Array;
  readonly values: Float32Array;
  /** The floats in a value. */
  readonly width: number;
}

const INTERPOLATIONS = { STEP, LINEAR, CUBICSPLINE: CUBIC };
/** The code that stands for 1 in each type of normalised integer. */
export const UNIT_CODES: Readonly<Record<string, number>> = {
  Int8Array: 127,
  Uint8Array: 255,
  Int16Array: 32_767,
  Uint16Array: 65_535,
};

/** What `name` stands for among the choices. */
export function choose(label: string, name: string, choices: Readonly<Record<string, number>>): number {
  if (typeof name === 'string' && Object.hasOwn(choices, name)) return choices[name];
  throw new TypeError(mustBe(label, name, `one of ${Object.keys(choices).join(', ')}`));
}

/** A spline's key has a tangent on each side of its value. */
export function vectorsPerKey(interpolation: number): number {
  return interpolation === CUBIC ? 3 : 1;
}

function readNumbers(label: string, given: Track['values'], quantised: boolean): Float32Array {
  const tag = tagOf(given) ?? '';
  const unit = quantised ? UNIT_CODES[tag] : undefined;
  if (Array.isArray(given)) checkScalars(f32, given, label);
  else if (unit || tag === 'Float32Array' || tag === 'Float64Array')
    checkAttached(given as Float32Array, label);
  else
    throw new TypeError(
      mustBe(label, given, `an array of floats${quantised ? ', or of 8-bit or 16-bit integers' : ''}`),
    );
  const numbers = new Float32Array(given);
  checkAllFinite(label, numbers);
  return unit ? numbers.map((code) => Math.max(code / unit, -1)) : numbers;
}

function readTimes(label: string, given: Floats): Float32Array {
  const times = readNumbers(label, given, false);
  if (times.length === 0) throw new RangeError(mustBe(label, given, 'at least 1 long'));
  for (let key = 1; key < times.length; key++) {
    if (times[key] < times[key - 1])
      throw new RangeError(mustBe(`${label}[${key}]`, times[key], `no earlier than ${times[key - 1]}`));
  }
  return times;
}

function channelOf(
  label: string,
  part: number,
  { interpolation, times, values: given, width }: Channel,
): Channel {
  // A spline's values and tangents stay in proportion, and its result is normalised instead.
  if (interpolation === CUBIC && times.length > 1) return { interpolation, times, values: given, width };
  // glTF asks for two keys in a spline, but exporters write a held pose as one.
  const values = interpolation === CUBIC ? given.subarray(width, 2 * width) : given;
  if (part === ROTATION_PART) normalizeRotations(`${label}.values`, values);
  const moves = values.some((value, i) => value !== values[i % width]);
  return { interpolation: moves ? interpolation : CONSTANT, times, values, width };
}

/** Reads a track that sets `count` channels of that part of a pose. Only morph weights come several to a track. */
export function readChannels(label: string, track: Track, part: number, count: number): Channel[] {
  const width = PART_WIDTHS[part];
  const interpolation = choose(`${label}.interpolation`, track.interpolation ?? 'LINEAR', INTERPOLATIONS);
  const times = readTimes(`${label}.times`, track.times);
  const given = readNumbers(`${label}.values`, track.values, part === ROTATION_PART || part === MORPH_PART);
  const each = vectorsPerKey(interpolation) * width * count;
  if (given.length !== each * times.length)
    throw new RangeError(
      `${label}.values has length ${given.length}; it must be ${each * times.length}, which is ${each} for each time`,
    );
  return Array.from({ length: count }, (_, k) => {
    const values =
      count === 1 ? given : new Float32Array(given.length / count).map((_zero, i) => given[i * count + k]);
    return channelOf(label, part, { interpolation, times, values, width });
  });
}
