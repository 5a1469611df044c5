// A clip: a table of a skeleton's channels, behind a handle.

import { mustBe } from '../../core/describe.ts';
import { checkKeys, checkWhole } from '../../core/options.ts';
import { F32_MAX } from '../../math/index.ts';
import { CHANNEL_WORDS, CONSTANT } from './offsets.ts';
import {
  MORPH_PART,
  PART_WIDTHS,
  type Rig,
  rigOf,
  ROTATION_PART,
  SCALE_PART,
  type Skeleton,
  TRANSLATION_PART,
} from './skeleton.ts';
import { layOut, type Table } from './table.ts';
import { type Channel, choose, readChannels, type Track } from './track.ts';

/** An animation of a skeleton, from {@link createClip}. */
export interface Clip {
  /** How many joints its skeleton has. */
  readonly jointCount: number;
  /** The seconds that one loop takes. By default it is the time of its last key, or 0 if that is negative. */
  readonly duration: number;
  /** Frees its keys at once, where otherwise the garbage collector would. An animator keeps its own copy. */
  destroy(): void;
}

/** The options of `createClip`. */
export interface ClipOptions {
  /** The seconds that one loop takes. The default is the time of the last key. */
  readonly duration?: number;
}

/** What is behind a `Clip`. */
export interface ClipTable extends Table {
  readonly rig: Rig;
  readonly duration: number;
}

/** The place of each path among a pose's parts. */
const PATHS = {
  rotation: ROTATION_PART,
  translation: TRANSLATION_PART,
  scale: SCALE_PART,
  weights: MORPH_PART,
};

const tables = /* @__PURE__ */ new WeakMap<object, ClipTable | 'destroyed'>();

/** A channel that holds each element of the rest pose. They have no times. */
function restChannels({ rest }: Rig): Channel[] {
  const times = new Float32Array(0);
  return rest.flatMap((part, path) => {
    const width = PART_WIDTHS[path];
    return Array.from({ length: part.length / width }, (_, i) => {
      return { interpolation: CONSTANT, times, values: part.subarray(i * width, (i + 1) * width), width };
    });
  });
}

/** Which elements of that part of the pose a track sets. */
function targetsOf(label: string, rig: Rig, track: Track, path: number): [first: number, count: number] {
  const joint = checkWhole(`${label}.joint`, track.joint, 0, rig.forest.count - 1);
  if (path !== MORPH_PART) {
    if (track.morph === undefined) return [joint, 1];
    throw new TypeError(`${label} has a morph, but its path is "${track.path}"; it must be "weights"`);
  }
  const first = rig.firstMorphs[joint];
  const count = rig.firstMorphs[joint + 1] - first;
  if (count === 0)
    throw new RangeError(
      `${label} sets the weights of joint ${joint}, which has none in the skeleton's morphCounts`,
    );
  if (track.morph === undefined) return [first, count];
  return [first + checkWhole(`${label}.morph`, track.morph, 0, count - 1), 1];
}

/** `labelOf` gives what errors call the track at that index. */
export function buildClip(
  rig: Rig,
  tracks: readonly Track[],
  duration: number | undefined,
  labelOf: (index: number) => string,
): Clip {
  const channels = restChannels(rig);
  let end = 0;
  for (const [i, track] of tracks.entries()) {
    const label = labelOf(i);
    checkKeys(label, track ?? null, ['joint', 'path', 'morph', 'interpolation', 'times', 'values']);
    const path = choose(`${label}.path`, track.path, PATHS);
    const [first, count] = targetsOf(label, rig, track, path);
    const start = path * rig.forest.count + first;
    if (channels.slice(start, start + count).some(({ times }) => times.length > 0))
      throw new RangeError(
        `${label} is a second track for the ${track.path} of joint ${track.joint}; there must be only one`,
      );
    readChannels(label, track, path, count).forEach((channel, k) => (channels[start + k] = channel));
    end = Math.max(end, channels[start].times.at(-1)!);
  }
  return clipOf({ ...layOut(channels), rig, duration: Math.fround(duration ?? end) });
}

/**
 * An animation of a skeleton, from tracks with glTF's words and array layouts, in any order. What has no track stays
 * at rest. It keeps a copy in f32. It throws, and names the track, if times are out of order, a count is wrong, a number
 * is not finite, a joint is out of range, or a joint has two tracks for one path.
 */
export function createClip(skeleton: Skeleton, tracks: readonly Track[], options?: ClipOptions): Clip {
  const rig = rigOf('createClip: skeleton', skeleton);
  if (!Array.isArray(tracks)) throw new TypeError(mustBe('createClip: tracks', tracks, 'an array'));
  checkKeys('createClip: options', options, ['duration']);
  const duration = options?.duration;
  if (duration !== undefined && !(typeof duration === 'number' && duration >= 0 && duration <= F32_MAX))
    throw new RangeError(mustBe('createClip: duration', duration, 'a finite number that is not negative'));
  return buildClip(rig, tracks, duration, (i) => `createClip: tracks[${i}]`);
}

/** It is a function of its own so that `destroy` holds on to nothing that the clip was made from. */
function clipOf(table: ClipTable): Clip {
  const clip = Object.freeze({
    jointCount: table.rig.forest.count,
    duration: table.duration,
    destroy(): void {
      const own = tables.get(clip);
      if (typeof own === 'object') own.block.release();
      tables.set(clip, 'destroyed');
    },
  });
  tables.set(clip, table);
  return clip;
}

export function tableOf(label: string, clip: Clip): ClipTable {
  const table = tables.get(clip);
  if (!table) throw new TypeError(mustBe(label, clip, 'a result of createClip'));
  if (table === 'destroyed') throw new TypeError(`${label} cannot be used, because its destroy() was called`);
  return table;
}

/** The word of a table at which a joint's channel for that part of the pose starts, or a morph weight's. */
export function channelAt({ rig }: ClipTable, part: number, index: number): number {
  return CHANNEL_WORDS * (part * rig.forest.count + index);
}

/** The time within a loop, from 0 up to `duration`. The remainder is exact, so no error builds up over the loops. */
export function wrapTime(time: number, duration: number): number {
  if (duration === 0) return 0;
  const remainder = time % duration;
  return remainder < 0 ? remainder + duration : remainder;
}
