// What an animator uploads once: its clips, its skeleton, and the boxes of its meshes.

import { join, packingOf } from '../../../arrays/packing.ts';
import { _JointPose, Aabb } from '../../../arrays/signatures.generated.ts';
import { type BufferStream, packedStream, ZERO } from '../../../compute/buffers.ts';
import { type Context, mostBoundBytes } from '../../../compute/context.ts';
import { COPY_DST, STORAGE } from '../../../compute/flags.ts';
import { writeAll } from '../../../compute/write.ts';
import { mustBe } from '../../../core/describe.ts';
import { f32, mat4x4f, u32, vec2u, vec4f, vec4u } from '../../../layout/primitives.ts';
import type { Schema } from '../../../layout/types.ts';
import { type Clip, tableOf } from '../clip.ts';
import { VECTOR_WORDS } from '../offsets.ts';
import { MORPH_PART, PART_WIDTHS, type Rig } from '../skeleton.ts';
import type { SkinnedMesh } from '../vertices.ts';
import { type JointBoxes, readBoxes } from './boxes.ts';

/** The streams that the kernels read, in groups that go to the same kernels. */
export interface Tables {
  readonly keys: Streams<'headers' | 'keyTimes' | 'keyValues' | 'starts' | 'durations'>;
  readonly skeleton: Streams<'rest' | 'restMorphs' | 'morphJoints' | 'inverseBinds' | 'links'>;
  readonly boxes: Streams<keyof JointBoxes>;
}

type Streams<Name extends string> = Readonly<Record<Name, BufferStream>>;

/** One element that travels with a launch's parameters, and stands for every element. */
export function constantStream(
  type: Schema,
  memory: Float32Array<ArrayBuffer> | Uint32Array<ArrayBuffer>,
): BufferStream {
  return { ...ZERO, type, memory, width: memory.length };
}

/** The rest pose as `_JointPose`s, in which each part takes a whole vector. */
function restPoses({ forest: { count }, rest }: Rig): Float32Array {
  const poses = new Float32Array(count * MORPH_PART * VECTOR_WORDS);
  for (let joint = 0, at = 0; joint < count; joint++) {
    for (let part = 0; part < MORPH_PART; part++, at += VECTOR_WORDS)
      poses.set(rest[part].subarray(joint * PART_WIDTHS[part], (joint + 1) * PART_WIDTHS[part]), at);
  }
  return poses;
}

/** Checks everything, and gives a function that uploads it, so that bad input leaves nothing on the device. */
export function readTables(
  rig: Rig,
  clips: readonly Clip[],
  meshes: readonly SkinnedMesh[],
): (context: Context) => Tables {
  for (const [name, list] of Object.entries({ clips, meshes }))
    if (!Array.isArray(list)) throw new TypeError(mustBe(`createAnimator: ${name}`, list, 'an array'));
  if (clips.length === 0) throw new RangeError('createAnimator: clips is empty; it must have at least one');
  const tables = Array.from(clips, (clip, i) => {
    const label = `createAnimator: clips[${i}]`;
    const table = tableOf(label, clip);
    if (table.rig !== rig)
      throw new TypeError(`${label} was made for another skeleton; it must be for this one`);
    return table.words;
  });
  const starts = new Uint32Array(tables.length);
  for (let i = 1; i < tables.length; i++) starts[i] = starts[i - 1] + tables[i - 1].length;
  const durations = Float32Array.from(clips, ({ duration }) => duration);
  const { boxes, reaches, reachMorphs, reachEnds } = readBoxes(rig.skeleton, meshes);
  const { inverseBinds, morphJoints, forest } = rig;
  const [keys, rest, restMorphs] = [join(Uint32Array, tables), restPoses(rig), rig.rest[MORPH_PART]];
  // The parts that are made of whole vectors come first, so that they stay aligned.
  const parts = [
    keys,
    rest,
    inverseBinds,
    forest.links,
    boxes,
    reaches,
    reachMorphs,
    reachEnds,
    starts,
    durations,
    restMorphs,
    morphJoints,
  ];
  const bytes = parts.reduce((sum, part) => sum + part.byteLength, 0);

  return (context) => {
    const most = mostBoundBytes(context.device);
    if (bytes > most)
      throw new RangeError(`createAnimator: the clips take ${bytes} bytes; this device allows ${most}`);
    const buffer = context.createBuffer('animation tables', bytes, STORAGE | COPY_DST);
    const firstWords = new Map<object, number>();
    let end = 0;
    for (const part of parts) {
      writeAll(context.device, buffer, 4 * end, part);
      firstWords.set(part, end);
      end += part.length;
    }
    function streamOf(type: Schema, part: Float32Array | Uint32Array): BufferStream {
      const { width } = packingOf(type);
      // No binding may be empty.
      if (part.length === 0) return constantStream(type, new Uint32Array(width));
      return packedStream(type, buffer, firstWords.get(part)!, part.length / width);
    }
    return {
      keys: {
        headers: streamOf(vec4u, keys),
        keyTimes: streamOf(f32, keys),
        keyValues: streamOf(vec4f, keys),
        starts: streamOf(u32, starts),
        durations: streamOf(f32, durations),
      },
      skeleton: {
        rest: streamOf(_JointPose, rest),
        restMorphs: streamOf(f32, restMorphs),
        morphJoints: streamOf(u32, morphJoints),
        inverseBinds: streamOf(mat4x4f, inverseBinds),
        links: streamOf(vec2u, forest.links),
      },
      boxes: {
        boxes: streamOf(Aabb, boxes),
        reaches: streamOf(Aabb, reaches),
        reachMorphs: streamOf(u32, reachMorphs),
        reachEnds: reaches.length > 0 ? streamOf(u32, reachEnds) : ZERO,
      },
    };
  };
}
