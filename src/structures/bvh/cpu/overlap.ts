// The items that a box, a sphere or a capsule touches.

import { tagOf } from '../../../arrays/streams.ts';
import { checkRoom } from '../../../arrays/strides.ts';
import { mustBe } from '../../../core/describe.ts';
import { aabbIntersectsAabb, aabbIntersectsSphere } from '../../../math/aabb.ts';
import { newAabb } from '../../../math/internal/shapes.ts';
import { triangleIntersectsAabb } from '../../../math/triangle.ts';
import type { Aabb, ReadonlyAabb } from '../../../math/types.ts';
import { copyCapsule, copyNumbers, given, roundGiven, startCopy } from './batch.ts';
import { BOXES, type Kind, TRIANGLES } from '../format.ts';
import { loadSweep, meetsSweep, touches } from './sweep.ts';
import type { Tree } from '../tree.ts';
import { box, corners, itemBox, itemSphere, type Probe, walk } from './walk.ts';

const shape = /* @__PURE__ */ newAabb<Aabb>();
let list = /* @__PURE__ */ new Uint32Array(256);
let length = 0;
let ofInstances = false;

function meetsBox(): boolean {
  for (let axis = 0; axis < 3; axis++)
    if (box[axis] > shape.max[axis] || box[axis + 3] < shape.min[axis]) return false;
  return true;
}

function touchesBox(kind: Kind): boolean {
  if (kind === TRIANGLES) return triangleIntersectsAabb(corners[0], corners[1], corners[2], shape);
  return kind === BOXES ? aabbIntersectsAabb(itemBox, shape) : aabbIntersectsSphere(shape, itemSphere);
}

function probeOf(meets: (this: Probe) => boolean, isTouched: (kind: Kind) => boolean): Probe {
  return {
    key: -0,
    limit: Infinity,
    meets,
    test(kind: Kind, index: number, instance: number): void {
      // An instance's triangles come one after another, and the first that touches is enough.
      if ((ofInstances && length > 0 && list[length - 1] === instance) || !isTouched(kind)) return;
      if (length === list.length) {
        const longer = new Uint32Array(2 * length);
        longer.set(list);
        list = longer;
      }
      list[length++] = ofInstances ? instance : index;
    },
  };
}

const BOX_PROBE = /* @__PURE__ */ probeOf(meetsBox, touchesBox);
const CAPSULE_PROBE = /* @__PURE__ */ probeOf(meetsSweep, touches);

/** The probe for a shape, unless the shape is empty or has a NaN in it. */
function probeFor(value: unknown, tree: Tree): Probe | undefined {
  startCopy();
  const aabb = value as ReadonlyAabb | undefined;
  if (copyNumbers(value, 0, 6) || (copyNumbers(aabb?.min, 0, 3) && copyNumbers(aabb?.max, 3, 3))) {
    roundGiven(tree, false);
    for (let axis = 0; axis < 3; axis++) {
      shape.min[axis] = given[axis];
      shape.max[axis] = given[axis + 3];
      if (!(given[axis] <= given[axis + 3])) return undefined;
    }
    return BOX_PROBE;
  }
  if (copyNumbers(value, 3, 4)) given.copyWithin(0, 3, 6);
  else if (!copyCapsule(value))
    throw new TypeError(
      mustBe(
        'overlapBvh: shape',
        value,
        'one box { min, max }, sphere [x, y, z, radius] or capsule { a, b, radius }',
      ),
    );
  given.fill(0, 7);
  roundGiven(tree, false);
  return loadSweep() ? CAPSULE_PROBE : undefined;
}

export function overlap(value: unknown, tree: Tree, out: Uint32Array | undefined): Uint32Array {
  if (out !== undefined && tagOf(out) !== 'Uint32Array')
    throw new TypeError(mustBe('overlapBvh: out', out, 'a Uint32Array'));
  const probe = probeFor(value, tree);
  length = 0;
  ofInstances = tree.instances !== undefined;
  if (probe) walk(tree, probe);
  if (out && out.length < length) checkRoom({ label: 'overlapBvh: out', count: out.length }, length);
  const indices = out ? out.subarray(0, length) : new Uint32Array(length);
  for (let i = 0; i < length; i++) indices[i] = list[i];
  // The list of one huge query is not worth keeping.
  if (list.length > 65_536) list = new Uint32Array(256);
  return indices.sort();
}
