// The arguments of a cull, which are the same on the CPU and the GPU.

import { ArrayCall } from '../../arrays/call.ts';
import type { Operation, Sample } from '../../arrays/operation.ts';
import type { FloatArray } from '../../arrays/packing.ts';
import { copyOf } from '../../arrays/pieces.ts';
import { _Visible, Aabb, Frustum } from '../../arrays/signatures.generated.ts';
import { mustBe } from '../../core/describe.ts';
import { u32, vec4f } from '../../layout/primitives.ts';
import type { Schema } from '../../layout/types.ts';
import { frustumFromMatrix } from '../../math/frustum.ts';

function describeCull(name: string, itemsName: string, type: Schema): Operation {
  const parameters = [
    { name: 'frustum', type: Frustum, single: true },
    { name: itemsName, type },
  ];
  return { name, parameters, result: u32, bufferResult: _Visible };
}

export const CULL_SPHERES = /* @__PURE__ */ describeCull('cullSpheres', 'spheres', vec4f);
export const CULL_AABBS = /* @__PURE__ */ describeCull('cullAabbs', 'boxes', Aabb);

/** Copies a frustum that is six arrays of four numbers, the usual kind, with none of the general reader's cost. */
function copyPlanes(frustum: unknown, planes: FloatArray): boolean {
  const given: unknown = (frustum as { planes?: unknown } | null | undefined)?.planes;
  if (!Array.isArray(given) || given.length !== 6) return false;
  for (let i = 0; i < 24; i++) {
    const plane: unknown = given[i >> 2];
    if (!Array.isArray(plane) || plane.length !== 4 || typeof plane[i & 3] !== 'number') return false;
    planes[i] = plane[i & 3];
  }
  return true;
}

/** Copies a cull's six planes, as 24 floats. The frustum may hold Float64Arrays only if `planes` is one. */
export function readPlanes<Planes extends FloatArray>(
  operation: Operation,
  frustum: unknown,
  planes: Planes,
): Planes {
  if (!copyPlanes(frustum, planes)) {
    const input = new ArrayCall(
      planes.BYTES_PER_ELEMENT > 4 ? 'cpu' : 'gpu',
      operation,
      [frustum],
      undefined,
    ).input(0);
    if (input.count !== 1) throw new RangeError(mustBe(input.label, frustum, 'one frustum'));
    planes.set(copyOf(input, 0, 1).data);
  }
  for (let at = 0; at < 24; at += 4) {
    const squared = planes[at] ** 2 + planes[at + 1] ** 2 + planes[at + 2] ** 2;
    if (!(squared === 0 || Math.abs(squared - 1) < 1e-3) || !Number.isFinite(planes[at + 3])) {
      throw new RangeError(
        `${operation.name}: frustum.planes[${at / 4}] is [${planes.subarray(at, at + 4).join(', ')}]; it must be finite, with a unit normal`,
      );
    }
  }
  return planes;
}

/** It holds the eighth of the cube from −1 to 1 in which no coordinate is negative. */
const octant = (): unknown => frustumFromMatrix([2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1, 0, -1, -1, 0, 1]);

export const samples: readonly Sample[] = [
  {
    operation: CULL_SPHERES,
    args: (count, floats) => [octant(), floats(4 * count).map((x, i) => (i % 4 < 3 ? x : 0.01))],
  },
  {
    operation: CULL_AABBS,
    args: (count, floats) => [
      octant(),
      floats(6 * count).map((x, i, all) => (i % 6 < 3 ? x : all[i - 3] + 0.01)),
    ],
  },
];
