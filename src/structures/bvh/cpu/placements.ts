// Reads and checks where instances are to go, before anything is changed.

import { ArrayCall } from '../../../arrays/call.ts';
import { commonCount } from '../../../arrays/forms.ts';
import { type ArrayArgument, copyOf, eachPiece } from '../../../arrays/pieces.ts';
import { mustBe } from '../../../core/describe.ts';
import { mat4x4f, u32 } from '../../../layout/primitives.ts';
import type { Schema } from '../../../layout/types.ts';
import { checkCount } from '../items.ts';
import type { BvhMoves } from '../types.ts';

export interface Placements {
  readonly count: number;
  /** Which instance each is for. Without it, they are for all in order. */
  readonly ids: Uint32Array | undefined;
  /** Without one of these three, each instance keeps what it has. */
  readonly meshes: Uint32Array | undefined;
  readonly masks: Uint32Array | undefined;
  readonly matrices: ArrayArgument | undefined;
  readonly wide: boolean;
}

/** An inverse or a product may leave this much rounding error in a matrix's last row. */
const AFFINE_TOLERANCE = 1e-6;

function isZero(data: ArrayLike<number>, at: number): boolean {
  for (let k = 0; k < 16; k++) if (data[at + k] !== 0) return false;
  return true;
}

export function checkAffine(matrices: ArrayArgument): void {
  eachPiece([matrices], matrices.count, ([{ data, offset, stride }], first, length) => {
    for (let i = 0, at = offset; i < length; i++, at += stride) {
      const gap =
        Math.abs(data[at + 3]) +
        Math.abs(data[at + 7]) +
        Math.abs(data[at + 11]) +
        Math.abs(data[at + 15] - 1);
      // A matrix that is not finite hides its instance, and so does one of all zeros.
      if (!(gap > AFFINE_TOLERANCE && gap < Infinity) || isZero(data, at)) continue;
      const row = [3, 7, 11, 15].map((k) => data[at + k]).join(', ');
      throw new RangeError(
        `${matrices.label}[${first + i}] has the last row [${row}]; it must be affine, with [0, 0, 0, 1]`,
      );
    }
  });
}

/** `count` indices, each of which must be below `limit`. */
function indicesIn(input: ArrayArgument, count: number, limit: number, counted: string): Uint32Array {
  const indices = copyOf(input, 0, count).data as Uint32Array;
  for (let i = 0; i < count; i++) {
    if (indices[i] >= limit)
      throw new RangeError(
        mustBe(`${input.label}[${i}]`, indices[i], `below ${limit}, the count of ${counted}`),
      );
  }
  return indices;
}

/** A bitwise operator gives a negative number for a mask that has its top bit set, as in `~bits`. */
function unsigned(mask: unknown): unknown {
  return typeof mask === 'number' && mask === (mask | 0) ? mask >>> 0 : mask;
}

/** `instanceCount` is that of the tree, or undefined for a new one. */
export function readPlacements(
  name: string,
  given: BvhMoves,
  meshCount: number,
  instanceCount?: number,
): Placements {
  const callOn = (key: keyof BvhMoves, type: Schema, value: unknown = given[key]): ArrayCall =>
    new ArrayCall('cpu', { name, parameters: [{ name: key, type }], result: u32 }, [value], undefined);
  const ids = given.ids === undefined ? undefined : callOn('ids', u32).input(0);
  const isNew = instanceCount === undefined;
  const meshes = isNew || given.meshes !== undefined ? callOn('meshes', u32).input(0) : undefined;
  const bits = Array.isArray(given.masks) ? given.masks.map(unsigned) : unsigned(given.masks);
  const masks = bits === undefined ? undefined : callOn('masks', u32, bits).input(0);
  const call = callOn('matrices', mat4x4f);
  const matrices = isNew || given.matrices !== undefined ? call.input(0) : undefined;
  const inputs = [meshes, matrices, masks].filter((input) => input !== undefined);
  if (inputs.length === 0) throw new TypeError(`${name}: placements must have matrices, meshes or masks`);
  const listed = commonCount(inputs);
  const count = ids?.count ?? instanceCount ?? listed;
  checkCount(name, count);
  if (listed !== count && !inputs.every(({ repeats }) => repeats))
    throw new RangeError(
      `${name}: there are ${listed} instances; there must be ${count}, ${ids ? 'one for each of ids' : 'as when the tree was made'}`,
    );
  if (matrices) checkAffine(matrices);
  return {
    count,
    ids: ids && indicesIn(ids, count, instanceCount!, 'instances'),
    meshes: meshes && indicesIn(meshes, count, meshCount, 'trees'),
    masks: masks && (copyOf(masks, 0, count).data as Uint32Array),
    matrices,
    wide: call.wide,
  };
}
