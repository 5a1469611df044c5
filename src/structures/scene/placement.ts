// Reads and checks one placement, before anything is written.

import { checkScalar } from '../../arrays/values.ts';
import { mustBe } from '../../core/describe.ts';
import { checkKeys } from '../../core/options.ts';
import { F32_MAX, type ReadonlyQuat, type ReadonlyVec3, SPLIT_MAX } from '../../math/index.ts';
import { checkFinite } from './check.ts';
import type { Column, Columns } from './records.ts';

/** Where an instance is. It is scaled, then rotated, then moved. */
export interface Placement {
  /** In world space, in f64. The default for a new instance is the origin. */
  readonly position?: ReadonlyVec3;
  /** Another name for `position`, so that the result of `mat4Decompose` is a placement. */
  readonly translation?: ReadonlyVec3;
  /** A quaternion, which is normalised for you. The default for a new instance is the identity. */
  readonly rotation?: ReadonlyQuat;
  /** Along each of the mesh's own axes, or one number for all three. The default for a new instance is 1. */
  readonly scale?: ReadonlyVec3 | number;
  /** A u32 of your own, such as a material, for your shaders to read. */
  readonly data?: number;
  /** The instance's own mesh, which cannot change. It is allowed so that the result of `get` is a placement. */
  readonly mesh?: number;
}

const PLACEMENT_KEYS = ['position', 'rotation', 'scale', 'data', 'translation', 'mesh'] as const;

/** One element, which serves for every instance. */
interface Single extends Column {
  readonly data: Float64Array;
}

const single = (...numbers: number[]): Single => ({ data: Float64Array.from(numbers), offset: 0, stride: 0 });

const ZEROS = /* @__PURE__ */ single(0, 0, 0);
const IDENTITY = /* @__PURE__ */ single(0, 0, 0, 1);
const ONES = /* @__PURE__ */ single(1, 1, 1);

export function perAxis<Other>(scale: number | Other): ReadonlyVec3 | Other {
  return typeof scale === 'number' ? [scale, scale, scale] : scale;
}

function copyChecked(
  value: ArrayLike<number> | undefined,
  to: Single,
  operation: string,
  name: string,
  limit: number,
): Column | undefined {
  if (value === undefined) return undefined;
  const { data } = to;
  let good = value?.length === data.length;
  for (let i = 0; good && i < data.length; i++) {
    const item = value[i];
    good = typeof item === 'number' && Math.abs((data[i] = item)) <= limit;
  }
  if (!good) checkFinite(value, data.length, `${operation}: ${name}`, limit);
  return to;
}

/** Copies placements into columns of its own, so that the loops that write records see only typed arrays. */
export class PlacementReader {
  readonly #position = single(0, 0, 0);
  readonly #rotation = single(0, 0, 0, 0);
  readonly #scale = single(0, 0, 0);
  readonly #data = single(0);
  readonly #mesh = single(0);

  /** The columns last until the next placement is read. */
  read(operation: 'add' | 'update', placement: Placement, ownMesh: number): Columns {
    checkKeys(
      operation === 'add' ? 'add: placement' : 'update: placement',
      placement ?? null,
      PLACEMENT_KEYS,
    );
    const { translation, position = translation, rotation, scale, data, mesh = ownMesh } = placement;
    if (translation !== undefined && translation !== position)
      throw new TypeError(`${operation}: placement has both a position and a translation; it must have one`);
    if (mesh !== ownMesh)
      throw new RangeError(mustBe(`${operation}: placement.mesh`, mesh, `the instance's own, ${ownMesh}`));
    if (data !== undefined) this.#data.data[0] = checkScalar('u32', data, `${operation}: data`);
    return {
      mesh: undefined,
      positions: copyChecked(position, this.#position, operation, 'position', SPLIT_MAX),
      rotations: copyChecked(rotation, this.#rotation, operation, 'rotation', F32_MAX),
      scales: copyChecked(perAxis(scale), this.#scale, operation, 'scale', SPLIT_MAX),
      data: data === undefined ? undefined : this.#data,
    };
  }

  /** The columns of new instances of a mesh. */
  withDefaults(given: Columns, mesh: number): Columns {
    const { positions = ZEROS, rotations = IDENTITY, scales = ONES, data = ZEROS } = given;
    this.#mesh.data[0] = mesh;
    return { mesh: this.#mesh, positions, rotations, scales, data };
  }
}
