// What an animator uploads once: its clips, its skeleton, and the box that each joint moves.

import { commonCount } from '../../../arrays/forms.ts';
import { join, packingOf } from '../../../arrays/packing.ts';
import { eachPiece } from '../../../arrays/pieces.ts';
import { _JointPose, Aabb } from '../../../arrays/signatures.generated.ts';
import { type BufferStream, packedStream } from '../../../compute/buffers.ts';
import type { Context } from '../../../compute/context.ts';
import { COPY_DST, STORAGE } from '../../../compute/flags.ts';
import { mustBe } from '../../../core/describe.ts';
import { f32, mat4x4f, u32, vec2u, vec4f, vec4u } from '../../../layout/primitives.ts';
import type { Schema } from '../../../layout/types.ts';
import { F32_MAX } from '../../../math/index.ts';
import { type Clip, tableOf } from '../clip.ts';
import { VECTOR_WORDS } from '../offsets.ts';
import type { Rig } from '../skeleton.ts';
import { checkJoints, MeshCall, meshOperations, type SkinnedMesh } from '../vertices.ts';

export type Tables = Readonly<
  Record<
    'headers' | 'keyTimes' | 'keyValues' | 'rest' | 'inverseBinds' | 'links' | 'boxes' | 'starts',
    BufferStream
  >
>;

/** Grows each joint's box, of 6 floats, around the vertices that give it any weight. */
function addMesh(boxes: Float32Array, label: string, mesh: SkinnedMesh): void {
  const { inputs } = new MeshCall(meshOperations('createAnimator', label), `createAnimator: ${label}`, mesh);
  const total = commonCount(inputs);
  checkJoints(inputs[1], total, boxes.length / 6);
  eachPiece(inputs, total, ([positions, joints, weights], _, count) => {
    for (let i = 0; i < count; i++) {
      let weighted = false;
      // The first joint is looked at last, because a vertex with no weight at all follows it.
      for (let k = 3; k >= 0; k--) {
        if (!(weights.data[weights.offset + i * weights.stride + k] > 0) && (k > 0 || weighted)) continue;
        weighted = true;
        const box = 6 * joints.data[joints.offset + i * joints.stride + k];
        for (let axis = 0; axis < 3; axis++) {
          const value = positions.data[positions.offset + i * positions.stride + axis];
          if (value < boxes[box + axis]) boxes[box + axis] = value;
          if (value > boxes[box + 3 + axis]) boxes[box + 3 + axis] = value;
        }
      }
    }
  });
}

/** The rest pose as `_JointPose`s, in which each part takes a whole vector. */
function restPoses({ forest: { count }, rest }: Rig): Float32Array {
  const poses = new Float32Array(count * rest.length * VECTOR_WORDS);
  rest.forEach((values, part) => {
    const width = values.length / count;
    for (let joint = 0; joint < count; joint++)
      poses.set(
        values.subarray(joint * width, (joint + 1) * width),
        (joint * rest.length + part) * VECTOR_WORDS,
      );
  });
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
  const boxes = new Float32Array(6 * rig.forest.count).map((_, i) => (i % 6 < 3 ? F32_MAX : -F32_MAX));
  meshes.forEach((mesh, i) => addMesh(boxes, `meshes[${i}]`, mesh));
  // The parts that are made of whole vectors come first, so that they stay aligned.
  const [keys, rest] = [join(Uint32Array, tables), restPoses(rig)];
  const parts = [keys, rest, rig.inverseBinds, rig.forest.links, boxes, starts];
  const bytes = parts.reduce((sum, part) => sum + part.byteLength, 0);

  return (context) => {
    const most = Math.min(4 * context.limits.bindingWords, context.limits.bufferBytes);
    if (bytes > most)
      throw new RangeError(`createAnimator: the clips take ${bytes} bytes; this device allows ${most}`);
    const buffer = context.createBuffer('animation tables', bytes, STORAGE | COPY_DST);
    const firstWords = new Map<object, number>();
    let end = 0;
    for (const part of parts) {
      context.device.queue.writeBuffer(buffer, 4 * end, part);
      firstWords.set(part, end);
      end += part.length;
    }
    const streamOf = (type: Schema, part: Float32Array | Uint32Array): BufferStream =>
      packedStream(type, buffer, firstWords.get(part)!, part.length / packingOf(type).width);
    return {
      headers: streamOf(vec4u, keys),
      keyTimes: streamOf(f32, keys),
      keyValues: streamOf(vec4f, keys),
      rest: streamOf(_JointPose, rest),
      inverseBinds: streamOf(mat4x4f, rig.inverseBinds),
      links: streamOf(vec2u, rig.forest.links),
      boxes: streamOf(Aabb, boxes),
      starts: streamOf(u32, starts),
    };
  };
}
