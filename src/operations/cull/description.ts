// The arguments of a cull, which are the same on the CPU and the GPU.

import { type ArrayStream, inputStream, outputStream } from '../../arrays/streams.ts';
import { frustumIntersectsAabb, frustumIntersectsSphere } from '../../arrays/signatures.generated.ts';
import { spansMeet } from '../../arrays/strides.ts';
import { describe } from '../../core/describe.ts';
import { u32 } from '../../layout/primitives.ts';
import type { Signature } from '../../layout/types.ts';

export interface CullKind {
  readonly name: string;
  readonly itemsName: string;
  /** The test of one item against a frustum. */
  readonly test: Signature;
}

export const CULL_SPHERES: CullKind = {
  name: 'cullSpheres',
  itemsName: 'spheres',
  test: frustumIntersectsSphere,
};
export const CULL_AABBS: CullKind = { name: 'cullAabbs', itemsName: 'boxes', test: frustumIntersectsAabb };

/** Copies a frustum that is six arrays of four numbers, the usual kind, with none of the general reader's cost. */
function copyPlanes(frustum: unknown, planes: Float32Array): boolean {
  const given: unknown = (frustum as { planes?: unknown } | null | undefined)?.planes;
  if (!Array.isArray(given) || given.length !== 6) return false;
  for (let i = 0; i < 24; i++) {
    const plane: unknown = given[i >> 2];
    if (!Array.isArray(plane) || plane.length !== 4 || typeof plane[i & 3] !== 'number') return false;
    planes[i] = plane[i & 3];
  }
  return true;
}

/** A copy of the six planes, as 24 floats. */
export function readPlanes(
  { name, test }: CullKind,
  frustum: unknown,
  planes: Float32Array = new Float32Array(24),
): Float32Array {
  if (!copyPlanes(frustum, planes)) {
    const { data, offset, count } = inputStream(test.parameters[0].type, frustum, `${name}: frustum`);
    if (count !== 1) throw new RangeError(`${name}: frustum is ${describe(frustum)}; it must be one frustum`);
    for (let i = 0; i < 24; i++) planes[i] = data[offset + i];
  }
  for (let at = 0; at < 24; at += 4) {
    const squared = planes[at] ** 2 + planes[at + 1] ** 2 + planes[at + 2] ** 2;
    if (!(squared === 0 || Math.abs(squared - 1) < 1e-3) || !Number.isFinite(planes[at + 3])) {
      throw new RangeError(
        `${name}: frustum.planes[${at / 4}] is [${planes.subarray(at, at + 4).join(', ')}]; it must be finite, with a unit normal`,
      );
    }
  }
  return planes;
}

export interface CullCall {
  readonly planes: Float32Array;
  readonly items: ArrayStream;
  /** The caller's `out`, which has room for every item. */
  readonly indices: Uint32Array | undefined;
}

export function readCullCall(
  kind: CullKind,
  frustum: unknown,
  given: unknown,
  out: Uint32Array | undefined,
  planesOut?: Float32Array,
): CullCall {
  const planes = readPlanes(kind, frustum, planesOut);
  const items = inputStream(kind.test.parameters[1].type, given, `${kind.name}: ${kind.itemsName}`);
  if (out !== undefined) {
    if (!ArrayBuffer.isView(out))
      throw new TypeError(`${kind.name}: out is ${describe(out)}; it must be a Uint32Array`);
    const indices = outputStream(u32, out, `${kind.name}: out`, items.count);
    if (spansMeet(indices, items.count, items, items.count))
      throw new RangeError(`${indices.label} overlaps ${items.label}; it must be separate`);
  }
  return { planes, items, indices: out };
}
