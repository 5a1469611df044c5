// The extents and the descent of center.ts, where Wasm is refused.

import type { ArrayStream } from '../../../arrays/streams.ts';
import { DIRECTIONS, type Extents } from '../directions.ts';
import { FIRST_SHARPNESS, LEAST_GAP, PAIRS, STEPS } from './offsets.ts';

/** Grows the extents around the finite points, at a quarter of their scale so that none overflows. */
export function extend(
  { ahead, behind }: Extents,
  { data, offset, stride }: ArrayStream,
  count: number,
): void {
  for (let i = 0, at = offset; i < count; i++, at += stride) {
    const x = 0.25 * data[at];
    const y = 0.25 * data[at + 1];
    const z = 0.25 * data[at + 2];
    if (!Number.isFinite(x + y + z)) continue;
    for (let pair = 0; pair < PAIRS; pair++) {
      const direction = DIRECTIONS[pair];
      const along = direction.x * x + direction.y * y + direction.z * z;
      if (along > ahead[pair]) ahead[pair] = along;
      if (-along > behind[pair]) behind[pair] = -along;
    }
  }
}

/** Moves a centre from the origin by gradient descent on a smooth maximum of its gaps to the planes. Each step sharpens that maximum. */
export function refineCenter({ ahead, behind }: Extents): number[] {
  let [x, y, z] = [0, 0, 0];
  for (let step = 0; step < STEPS; step++) {
    const along = DIRECTIONS.map((direction) => direction.x * x + direction.y * y + direction.z * z);
    let top = LEAST_GAP;
    for (let pair = 0; pair < PAIRS; pair++)
      top = Math.max(top, Math.abs(ahead[pair] - along[pair]), Math.abs(behind[pair] + along[pair]));
    const softness = top / (FIRST_SHARPNESS + 2 * step);
    let [pullX, pullY, pullZ, total] = [0, 0, 0, 0];
    for (let pair = 0; pair < PAIRS; pair++) {
      const forward = Math.exp((ahead[pair] - along[pair] - top) / softness);
      const backward = Math.exp((behind[pair] + along[pair] - top) / softness);
      pullX += (forward - backward) * DIRECTIONS[pair].x;
      pullY += (forward - backward) * DIRECTIONS[pair].y;
      pullZ += (forward - backward) * DIRECTIONS[pair].z;
      total += forward + backward;
    }
    x += 2 * softness * (pullX / total);
    y += 2 * softness * (pullY / total);
    z += 2 * softness * (pullZ / total);
  }
  return [x, y, z];
}
