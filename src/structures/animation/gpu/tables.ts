// What an animator uploads once: its clips, its skeleton, and the box that each joint moves.

import { commonCount } from '../../../arrays/forms.ts';
import { join } from '../../../arrays/packing.ts';
import { eachPiece } from '../../../arrays/pieces.ts';
import { Aabb } from '../../../arrays/signatures.generated.ts';
import { type BufferStream, packedStream } from '../../../compute/buffers.ts';
import type { Context } from '../../../compute/context.ts';
import { COPY_DST, STORAGE } from '../../../compute/flags.ts';
import { mustBe } from '../../../core/describe.ts';
import { f32, mat4x4f, u32, vec2u, vec4f, vec4u } from '../../../layout/primitives.ts';
import { F32_MAX } from '../../../math/index.ts';
import { type Clip, createClip, tableOf } from '../clip.ts';
import { rigOf, type Skeleton } from '../skeleton.ts';
import { checkJoints, MeshCall, meshOperations, type SkinnedMesh } from '../vertices.ts';

export type Tables = Readonly<
  Record<'channels' | 'keyTimes' | 'keyValues' | 'inverseBinds' | 'links' | 'boxes' | 'starts', BufferStream>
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

/** Checks everything, and gives a function that uploads it, so that bad input leaves nothing on the device. */
export function readTables(
  skeleton: Skeleton,
  clips: readonly Clip[],
  meshes: readonly SkinnedMesh[],
): (context: Context) => Tables {
  const rig = rigOf('createAnimator', skeleton);
  const joints = rig.forest.count;
  for (const [name, list] of Object.entries({ clips, meshes }))
    if (!Array.isArray(list)) throw new TypeError(mustBe(`createAnimator: ${name}`, list, 'an array'));
  if (clips.length === 0) throw new RangeError('createAnimator: clips is empty; it must have at least one');
  const tables = [createClip(skeleton, []), ...clips].map((clip, i) => {
    const label = `createAnimator: clips[${i - 1}]`;
    const table = tableOf(label, clip);
    if (table.rig !== rig)
      throw new TypeError(`${label} was made for another skeleton; it must be for this one`);
    return table.words;
  });
  let keyWords = tables[0].length;
  const starts = Uint32Array.from(tables.slice(1), ({ length }) => ((keyWords += length) - length) / 4);
  const boxes = new Float32Array(6 * joints).map((_, i) => (i % 6 < 3 ? F32_MAX : -F32_MAX));
  meshes.forEach((mesh, i) => addMesh(boxes, `meshes[${i}]`, mesh));
  const inverseBinds = new Uint32Array(rig.table.buffer, 0, 16 * joints);
  const words = join(Uint32Array, [
    ...tables,
    inverseBinds,
    rig.forest.links,
    new Uint32Array(boxes.buffer),
    starts,
  ]);

  return (context) => {
    const most = Math.min(4 * context.limits.bindingWords, context.limits.bufferBytes);
    if (words.byteLength > most)
      throw new RangeError(
        `createAnimator: the clips take ${words.byteLength} bytes; this device allows ${most}`,
      );
    const buffer = context.createBuffer('animation tables', words.byteLength, STORAGE | COPY_DST);
    context.device.queue.writeBuffer(buffer, 0, words);
    return {
      channels: packedStream(vec4u, buffer, 0, keyWords / 4),
      keyTimes: packedStream(f32, buffer, 0, keyWords),
      keyValues: packedStream(vec4f, buffer, 0, keyWords / 4),
      inverseBinds: packedStream(mat4x4f, buffer, keyWords, joints),
      links: packedStream(vec2u, buffer, keyWords + 16 * joints, joints),
      boxes: packedStream(Aabb, buffer, keyWords + 18 * joints, joints),
      starts: packedStream(u32, buffer, keyWords + 24 * joints, clips.length),
    };
  };
}
