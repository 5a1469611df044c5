// The boxes from which an animator works out bounds: where each joint's vertices are, and how far morphs can move them.

import { join } from '../../../arrays/packing.ts';
import { type ArrayArgument, eachPiece } from '../../../arrays/pieces.ts';
import { F32_MAX } from '../../../math/index.ts';
import type { Skeleton } from '../skeleton.ts';
import { checkJoints, MeshCall, meshOperations, type SkinnedMesh } from '../vertices.ts';

const BOX_WORDS = 6;
/** One invocation loops over all the joints and reaches, and lavapipe cuts its loops off at 65,535 turns in all. */
const MOST_REACHES = 50_000;

/** A *reach* is a box around zero and the offsets that one morph target gives to one joint's vertices. */
export interface JointBoxes {
  /** For each joint, the box around the vertices that give it any weight. */
  readonly boxes: Float32Array;
  /** The reaches that are not zero, joint after joint, and the morph weight of each. */
  readonly reaches: Float32Array;
  readonly reachMorphs: Uint32Array;
  /** Where each joint's reaches end. */
  readonly reachEnds: Uint32Array;
}

/** Grows the box of each joint around the points of the vertices that give it any weight. */
function growBoxes(
  { count: total, sets }: MeshCall<unknown>,
  points: ArrayArgument,
  boxOf: (joint: number) => Float32Array,
  skipsZero: boolean,
): void {
  eachPiece(
    [points, ...sets.flatMap(({ joints, weights }) => [joints, weights])],
    total,
    ([{ data, offset, stride }, ...lists], _, count) => {
      for (let i = 0, at = offset; i < count; i++, at += stride) {
        if (skipsZero && data[at] === 0 && data[at + 1] === 0 && data[at + 2] === 0) continue;
        let weighted = false;
        // The first joint is looked at last, because a vertex with no weight at all follows it.
        for (let slot = 4 * sets.length - 1; slot >= 0; slot--) {
          const joints = lists[2 * (slot >> 2)];
          const weights = lists[2 * (slot >> 2) + 1];
          if (!(weights.data[weights.offset + i * weights.stride + (slot & 3)] > 0) && (slot > 0 || weighted))
            continue;
          weighted = true;
          const box = boxOf(joints.data[joints.offset + i * joints.stride + (slot & 3)]);
          for (let axis = 0; axis < 3; axis++) {
            const value = data[at + axis];
            if (value < box[axis]) box[axis] = value;
            if (value > box[3 + axis]) box[3 + axis] = value;
          }
        }
      }
    },
  );
}

export function readBoxes({ jointCount, morphCount }: Skeleton, meshes: readonly SkinnedMesh[]): JointBoxes {
  const boxes = Array.from({ length: jointCount }, () =>
    new Float32Array(BOX_WORDS).fill(F32_MAX).fill(-F32_MAX, 3),
  );
  const reachesOf = boxes.map(() => new Map<number, Float32Array>());
  let reachCount = 0;
  function reachOf(joint: number, morph: number): Float32Array {
    let reach = reachesOf[joint].get(morph);
    if (reach) return reach;
    if (++reachCount > MOST_REACHES)
      throw new RangeError(
        `createAnimator: the meshes have over ${MOST_REACHES} pairs of a joint and a morph target that move the same vertex; they must have at most that`,
      );
    reachesOf[joint].set(morph, (reach = new Float32Array(BOX_WORDS)));
    return reach;
  }

  for (const [i, mesh] of meshes.entries()) {
    const call = new MeshCall(meshOperations('createAnimator', `meshes[${i}]`), `meshes[${i}]`, mesh);
    for (const { joints } of call.sets) checkJoints(joints, call.count, jointCount);
    call.checkMorphs(`createAnimator: the skeleton of meshes[${i}]`, morphCount);
    growBoxes(call, call.attributes[0]!, (joint) => boxes[joint], false);
    call.targets.forEach(({ offsets: [positions] }, target) => {
      if (positions) growBoxes(call, positions, (joint) => reachOf(joint, call.firstMorph + target), true);
    });
  }
  let end = 0;
  return {
    boxes: join(Float32Array, boxes),
    reaches: join(
      Float32Array,
      reachesOf.flatMap((own) => [...own.values()]),
    ),
    reachMorphs: Uint32Array.from(reachesOf.flatMap((own) => [...own.keys()])),
    reachEnds: Uint32Array.from(reachesOf, ({ size }) => (end += size)),
  };
}
