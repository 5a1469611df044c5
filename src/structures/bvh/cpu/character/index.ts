import { mustBe } from '../../../../core/describe.ts';
import { checkKeys } from '../../../../core/options.ts';
import { newVec3 } from '../../../../math/internal/create.ts';
import type { ReadonlyCapsule, ReadonlyVec3, Vec3, WritableVec3 } from '../../../../math/types.ts';
import type { OutOr } from '../../../../arrays/types.ts';
import { treeOf } from '../../tree.ts';
import type { Bvh, InstanceBvh } from '../../types.ts';
import { CAPSULE_RADIUS } from '../exchange.ts';
import { CAPSULE_FIELDS, checkFields, vectorMustBe } from '../refusals.ts';
import { queryOn } from '../search.ts';
import { copyCapsule, copyNumbers, OTHER } from '../single.ts';
import { Character } from './character.ts';
import type { MoveCapsuleOptions } from './gait.ts';

export type { MoveCapsuleOptions } from './gait.ts';

/** Where a move ends. */
export interface CapsuleMove<Vector extends WritableVec3 = Vec3> {
  /** How far the capsule may really move. */
  motion: Vector;
  /**
   * Whether it then stands on the ground. The edge of a step counts, and so do steep faces that hold it between them, so
   * that it can always jump out.
   */
  grounded: boolean;
  /** The unit normal of that ground, or zero. */
  groundNormal: Vector;
}

const OUT_KEYS = ['motion', 'grounded', 'groundNormal'] as const;

function areFinite(numbers: Float64Array): boolean {
  for (let k = 0; k < numbers.length; k++) if (!Number.isFinite(numbers[k])) return false;
  return true;
}

function checkVector(vector: unknown, label: string): void {
  const isFloats = Array.isArray(vector) || vector instanceof Float32Array || vector instanceof Float64Array;
  if (!isFloats || vector.length < 3) throw new TypeError(mustBe(label, vector, 'an array of three floats'));
}

function refuseCapsule(capsule: unknown): never {
  const label = 'moveCapsule: capsule';
  checkFields(label, capsule, CAPSULE_FIELDS);
  const fields = capsule as ReadonlyCapsule | null | undefined;
  if (!fields?.a)
    throw new TypeError(mustBe(label, capsule, 'one finite { a, b, radius }, with a radius above 0'));
  for (const end of ['a', 'b'] as const)
    if (!areFinite(Float64Array.from(fields[end])))
      throw new TypeError(vectorMustBe(`${label}.${end}`, fields[end], 'three finite numbers'));
  throw new TypeError(mustBe(`${label}.radius`, fields.radius, 'a finite number above 0'));
}

/**
 * How far a character's capsule may move, of the motion that it wants. It leaves any overlap, slides along what it meets,
 * walks up steps and slopes within their limits, and keeps to the ground. Gravity and jumps are a part of your `motion`.
 * It comes to rest about 1/16,000 of its radius from what it touches. The call does not change the capsule, and with `out`
 * it allocates nothing.
 */
export function moveCapsule<Out extends CapsuleMove<WritableVec3> | undefined = undefined>(
  capsule: ReadonlyCapsule | readonly number[] | Float32Array | Float64Array,
  motion: ReadonlyVec3,
  bvh: Bvh | InstanceBvh,
  out?: Out,
  options?: MoveCapsuleOptions,
): OutOr<Out, CapsuleMove> {
  const tree = treeOf('moveCapsule', bvh);
  const character = queryOn(tree, Character);
  const { body, gait } = character;
  gait.read(options, tree);
  if (
    copyCapsule(capsule, body.capsule) & OTHER ||
    !areFinite(body.capsule) ||
    !(body.capsule[CAPSULE_RADIUS] > 0)
  )
    refuseCapsule(capsule);
  if (copyNumbers(motion, 3, character.motion, 0) & OTHER || !areFinite(character.motion))
    throw new TypeError(vectorMustBe('moveCapsule: motion', motion, 'three finite numbers'));
  const result: CapsuleMove<WritableVec3> =
    out === undefined ? { motion: newVec3(), grounded: false, groundNormal: newVec3() } : out;
  checkKeys('moveCapsule: out', result, OUT_KEYS);
  checkVector(result.motion, 'moveCapsule: out.motion');
  checkVector(result.groundNormal, 'moveCapsule: out.groundNormal');
  if (result.motion === result.groundNormal)
    throw new TypeError('moveCapsule: out.motion and out.groundNormal are one array; they must be two');
  character.move();
  result.grounded = character.isGrounded;
  for (let axis = 0; axis < 3; axis++) {
    result.motion[axis] = character.motion[axis];
    result.groundNormal[axis] = character.groundNormal[axis];
  }
  return result as OutOr<Out, CapsuleMove>;
}
