// A clip: a table of a skeleton's channels, behind a handle.

import { mustBe } from '../../core/describe.ts';
import { checkKeys, checkWhole } from '../../core/options.ts';
import { CONSTANT } from './offsets.ts';
import { type Rig, rigOf, type Skeleton } from './skeleton.ts';
import { layOut, type Table } from './table.ts';
import { type Channel, choose, readChannel, type Track } from './track.ts';

/** An animation of a skeleton, from {@link createClip}. */
export interface Clip {
  /** How many joints its skeleton has. */
  readonly jointCount: number;
  /** The time of its last key, in seconds, or 0 if that is negative. */
  readonly duration: number;
  /** Frees its keys at once, where otherwise the garbage collector would. An animator keeps its own copy. */
  destroy(): void;
}

/** What is behind a `Clip`. */
export interface ClipTable extends Table {
  readonly rig: Rig;
}

/** The place of each path among a pose's parts. */
const PATHS = { rotation: 0, translation: 1, scale: 2 };

const tables = /* @__PURE__ */ new WeakMap<object, ClipTable | 'destroyed'>();

/** A channel that holds each part of each joint at rest. They have no times. */
function restChannels({ forest: { count }, rest }: Rig): Channel[] {
  const times = new Float32Array(0);
  return rest.flatMap((part) => {
    const width = part.length / count;
    return Array.from({ length: count }, (_, joint) => {
      return {
        interpolation: CONSTANT,
        times,
        values: part.subarray(joint * width, (joint + 1) * width),
        width,
      };
    });
  });
}

/**
 * An animation of a skeleton, from tracks with glTF's words and array layouts, in any order. What has no track stays
 * at rest. It keeps a copy in f32. Bad data throws, and the error names the track.
 */
export function createClip(skeleton: Skeleton, tracks: readonly Track[]): Clip {
  const rig = rigOf('createClip: skeleton', skeleton);
  const { jointCount } = skeleton;
  if (!Array.isArray(tracks)) throw new TypeError(mustBe('createClip: tracks', tracks, 'an array'));
  const channels = restChannels(rig);
  let duration = 0;
  for (const [i, track] of (tracks as readonly Track[]).entries()) {
    const label = `createClip: tracks[${i}]`;
    checkKeys(label, track ?? null, ['joint', 'path', 'interpolation', 'times', 'values']);
    const joint = checkWhole(`${label}.joint`, track.joint, 0, jointCount - 1);
    const index = choose(`${label}.path`, track.path, PATHS) * jointCount + joint;
    if (channels[index].times.length > 0)
      throw new RangeError(
        `${label} is a second track for the ${track.path} of joint ${joint}; there must be only one`,
      );
    channels[index] = readChannel(label, track);
    duration = Math.max(duration, channels[index].times.at(-1)!);
  }
  return clipOf({ ...layOut(channels), rig }, duration);
}

/** It is a function of its own so that `destroy` holds on to nothing that the clip was made from. */
function clipOf(table: ClipTable, duration: number): Clip {
  const clip = Object.freeze({
    jointCount: table.rig.forest.count,
    duration,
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
