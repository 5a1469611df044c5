// Checks glTF's animation tracks, and lays them out as the one table that the loops, the SIMD kernel and the GPU read.
//
// The table starts with a channel for each joint's rotation, then for each translation, then for each scale. A
// channel is four words: its count of keys, its interpolation, the word where its times start, and the word where
// its values start. Every value takes four floats. A channel that never changes has one key.

import { checkAttached, tagOf } from '../../arrays/streams.ts';
import { checkScalars } from '../../arrays/values.ts';
import { mustBe } from '../../core/describe.ts';
import { checkKeys, checkWhole } from '../../core/options.ts';
import { f32 } from '../../layout/primitives.ts';
import { checkAllFinite, normalizeRotations, type Rig, rigOf, type Skeleton } from './skeleton.ts';

type Floats = Float32Array | Float64Array | readonly number[];

/** One of glTF's animation channels, with its sampler. */
export interface Track {
  /** The index of the joint that it moves. */
  readonly joint: number;
  /** Which part of the joint's pose it sets. */
  readonly path: 'rotation' | 'translation' | 'scale';
  /** How it goes from key to key. The default is `'LINEAR'`, which for a rotation is a slerp the short way round. */
  readonly interpolation?: 'STEP' | 'LINEAR' | 'CUBICSPLINE';
  /** The time of each key, in seconds. They may not be negative, and must increase. */
  readonly times: Floats;
  /**
   * A value for each time or, for `'CUBICSPLINE'`, an in-tangent, a value and an out-tangent. Rotations may be
   * normalised integers.
   */
  readonly values: Floats | Int8Array | Uint8Array | Int16Array | Uint16Array;
}

/** An animation of a skeleton, from {@link createClip}. */
export interface Clip {
  /** How many joints its skeleton has. */
  readonly jointCount: number;
  /** The time of its last key, in seconds. */
  readonly duration: number;
}

export interface ClipTable {
  readonly rig: Rig;
  /** The same memory as each type. */
  readonly floats: Float32Array<ArrayBuffer>;
  readonly words: Uint32Array<ArrayBuffer>;
}

interface Channel {
  readonly interpolation: number;
  readonly times: Float32Array;
  readonly values: Float32Array;
}

const PATHS = ['rotation', 'translation', 'scale'];
const INTERPOLATIONS = ['STEP', 'LINEAR', 'CUBICSPLINE'];
export const STEP = 0;
export const CUBIC = 2;
/** The code that stands for 1 in each type of normalised integer. */
const UNIT_CODES: Readonly<Record<string, number>> = {
  Int8Array: 127,
  Uint8Array: 255,
  Int16Array: 32_767,
  Uint16Array: 65_535,
};

const tables = /* @__PURE__ */ new WeakMap<object, ClipTable>();

function choose(label: string, value: string, choices: readonly string[]): number {
  if (choices.includes(value)) return choices.indexOf(value);
  throw new TypeError(mustBe(label, value, `one of ${choices.join(', ')}`));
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

function readChannel(label: string, track: Track, width: number): Channel {
  const interpolation = choose(`${label}.interpolation`, track.interpolation ?? 'LINEAR', INTERPOLATIONS);
  const times = readNumbers(`${label}.times`, track.times, false);
  const cubic = interpolation === CUBIC;
  if (times.length < (cubic ? 2 : 1))
    throw new RangeError(mustBe(`${label}.times`, track.times, `at least ${cubic ? 2 : 1} long`));
  times.forEach((time, key) => {
    if (key === 0 ? time < 0 : time <= times[key - 1])
      throw new RangeError(
        mustBe(`${label}.times[${key}]`, time, key === 0 ? 'at least 0' : `later than ${times[key - 1]}`),
      );
  });
  const values = readNumbers(`${label}.values`, track.values, width === 4);
  const each = cubic ? 3 * width : width;
  if (values.length !== each * times.length)
    throw new RangeError(
      `${label}.values has length ${values.length}; it must be ${each * times.length}, which is ${each} for each time`,
    );
  // A spline's values and tangents stay in proportion, and its result is normalised instead.
  if (width === 4 && !cubic) normalizeRotations(`${label}.values`, values);
  return { interpolation, times, values };
}

function layOut(rig: Rig, tracked: readonly (Channel | undefined)[]): ClipTable {
  const joints = rig.forest.count;
  const items: number[] = Array<number>(12 * joints).fill(0);
  const channels = new Uint32Array(items.length);
  // Tracks with the same times share them, so that a kernel finds each character's key only once.
  const timelines = new Map<string, number>();
  for (let index = 0; index < 3 * joints; index++) {
    const width = index < joints ? 4 : 3;
    const at = (index % joints) * width;
    const channel = tracked[index];
    const values = channel?.values ?? rig.rest[Math.floor(index / joints)].subarray(at, at + width);
    const moves =
      channel && (channel.interpolation === CUBIC || values.some((v, i) => v !== values[i % width]));
    const name = moves ? channel.times.join() : '';
    if (moves && !timelines.has(name)) {
      timelines.set(name, items.length);
      for (const time of channel.times) items.push(time);
      while (items.length % 4 > 0) items.push(0);
    }
    const header = moves ? [channel.times.length, channel.interpolation, timelines.get(name)!] : [1, STEP, 0];
    channels.set([...header, items.length], 4 * index);
    for (let i = 0; i < (moves ? values.length : width); i += width)
      items.push(values[i], values[i + 1], values[i + 2], width === 4 ? values[i + 3] : 0);
  }
  const floats = new Float32Array(items);
  const words = new Uint32Array(floats.buffer);
  words.set(channels);
  return { rig, floats, words };
}

/**
 * An animation of a skeleton, from tracks with glTF's words and array layouts, in any order. What has no track stays
 * at rest. It keeps a copy in f32. Bad data throws, and the error names the track.
 */
export function createClip(skeleton: Skeleton, tracks: readonly Track[]): Clip {
  const rig = rigOf('createClip', skeleton);
  const jointCount = rig.forest.count;
  if (!Array.isArray(tracks)) throw new TypeError(mustBe('createClip: tracks', tracks, 'an array'));
  const tracked = Array.from<Channel | undefined>({ length: 3 * jointCount });
  let duration = 0;
  for (const [i, track] of (tracks as readonly Track[]).entries()) {
    const label = `createClip: tracks[${i}]`;
    checkKeys(label, track ?? null, ['joint', 'path', 'interpolation', 'times', 'values']);
    const joint = checkWhole(`${label}.joint`, track.joint, 0, jointCount - 1);
    const path = choose(`${label}.path`, track.path, PATHS);
    const index = path * jointCount + joint;
    if (tracked[index])
      throw new RangeError(
        `${label} is a second track for the ${track.path} of joint ${joint}; there must be only one`,
      );
    tracked[index] = readChannel(label, track, path === 0 ? 4 : 3);
    duration = Math.max(duration, tracked[index].times.at(-1)!);
  }
  const clip = Object.freeze({ jointCount, duration });
  tables.set(clip, layOut(rig, tracked));
  return clip;
}

export function tableOf(label: string, clip: Clip): ClipTable {
  const table = tables.get(clip);
  if (!table) throw new TypeError(mustBe(label, clip, 'a result of createClip'));
  return table;
}
