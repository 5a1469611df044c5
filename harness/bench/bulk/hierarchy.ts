// A scene graph's work in each frame, against our own plain loops.

import * as bulk from 'twinmath/bulk';
import { aabbTransform } from '../../../src/arrays/signatures.generated.ts';
import { ownStream } from '../../../src/arrays/streams.ts';
import { mat4x4f } from '../../../src/layout/primitives.ts';
import { forestOf } from '../../../src/operations/hierarchy/forest.ts';
import { applyParents } from '../../../src/operations/hierarchy/cpu/plain.ts';
import { mapOnCpu } from '../../../src/operations/map/cpu/call.ts';
import * as loops from '../../../src/operations/map/cpu/loops.generated.ts';
import { boxesAround, randomFloats, shuffledSpheres } from '../../tests/support/data.ts';
import { randomQuats } from './quat.ts';
import type { BulkRow } from './row.ts';

const localsOf = (count: number): Float32Array[] => [
  randomQuats(count),
  randomFloats(3 * count, -1, 1),
  randomFloats(3 * count, 0.9, 1.1, 2),
];

export function boxTransformRow(count: number): BulkRow<Float32Array> {
  const [rotations, translations, scales] = localsOf(count);
  return {
    count,
    inputs: [
      bulk.mat4FromRotationTranslationScale(rotations, translations, scales),
      boxesAround(shuffledSpheres(count)),
    ],
    out: new Float32Array(6 * count),
    targets: [4, 4],
    twinmath: ([matrices, boxes], out) => bulk.aabbTransform(matrices, boxes, out),
    peers: { 'plain loop': (inputs, out) => mapOnCpu(aabbTransform, inputs, out, loops.aabbTransform) },
  };
}

/** Trees of `size` nodes, in which each node's parent is any that comes before it. */
export function hierarchyRow(count: number, size: number): BulkRow<Float32Array> {
  const picks = randomFloats(count, 0, 1, 3);
  const hierarchy = bulk.createHierarchy(
    Int32Array.from(picks, (pick, node) => (node % size ? node - 1 - Math.floor(pick * (node % size)) : -1)),
  );
  return {
    count,
    inputs: localsOf(count),
    out: new Float32Array(16 * count),
    targets: [2, 2],
    twinmath: ([rotations, translations, scales], out) =>
      bulk.composeHierarchy(rotations, translations, scales, hierarchy, out),
    peers: {
      'SIMD locals, plain products'([rotations, translations, scales], out) {
        bulk.mat4FromRotationTranslationScale(rotations, translations, scales, out);
        applyParents(forestOf(hierarchy)!, ownStream(mat4x4f, out));
        return out;
      },
    },
  };
}
