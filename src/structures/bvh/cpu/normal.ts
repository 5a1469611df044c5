// The normal at a ray's hit. It is found once the search is over, so a cast that does not ask pays nothing for it.

import { newVec3 } from '../../../math/internal/create.ts';
import { isMirror } from '../../../math/internal/matrix.ts';
import { triangleNormal } from '../../../math/triangle.ts';
import type { Vec3 } from '../../../math/types.ts';
import { vec3Negate, vec3Normalize } from '../../../math/vec3.ts';
import { BOXES, TRIANGLES } from '../offsets.ts';
import { DIRECTION, INSTANCE, NORMAL, SLOT, T_MIN } from './exchange.ts';
import type { Item } from './item.ts';
import type { Search } from './search.ts';

export class HitNormal {
  readonly #normal = newVec3<Vec3>();
  readonly #matrix = new Float64Array(16);

  /** Adds the normal to the hit that the search has found. */
  find({ tree, given, found, item }: Search): void {
    const { instances } = tree;
    const normal = this.#normal;
    const instance = instances ? found[INSTANCE] | 0 : 0;
    const mesh = instances ? instances.meshes[instances.meshOf[instance]] : tree;
    const { kind, corners } = item.load(mesh, found[SLOT] | 0, instances?.matrices, instance);
    if (kind === TRIANGLES) triangleNormal(corners[0], corners[1], corners[2], normal);
    else {
      if (!(kind === BOXES ? this.#entersBox(given, item) : this.#entersSphere(given, item)))
        for (let axis = 0; axis < 3; axis++) normal[axis] = 0 - given[DIRECTION + axis];
      vec3Normalize(normal, normal);
    }
    for (let k = 0; instances && k < 16; k++) this.#matrix[k] = instances.matrices[16 * instance + k];
    // A mirror puts the corners in the other order, and the mesh keeps its front faces.
    if (instances && isMirror(this.#matrix, 4)) vec3Negate(normal, normal);
    for (let axis = 0; axis < 3; axis++) found[NORMAL + axis] = normal[axis] + 0;
  }

  /** Whether the ray enters the box within its range, which it does by the face that it crosses last. */
  #entersBox(ray: Float64Array, { box: { min, max } }: Item): boolean {
    let enter = -Infinity;
    for (let axis = 0; axis < 3; axis++) {
      const step = ray[DIRECTION + axis];
      const t = ((step > 0 ? min : max)[axis] - ray[axis]) / step;
      if (step === 0 || !(t > enter)) continue;
      enter = t;
      for (let k = 0; k < 3; k++) this.#normal[k] = k === axis ? -step : 0;
    }
    return enter > -Infinity && enter >= ray[T_MIN];
  }

  /** The same for a sphere. It goes by the line's nearest point to the center, as the hit's `t` may have been rounded. */
  #entersSphere(ray: Float64Array, { sphere }: Item): boolean {
    const normal = this.#normal;
    let along = 0;
    let speedSquared = 0;
    let apartSquared = 0;
    for (let axis = 0; axis < 3; axis++) {
      along += (sphere[axis] - ray[axis]) * ray[DIRECTION + axis];
      speedSquared += ray[DIRECTION + axis] ** 2;
    }
    const nearest = along / speedSquared;
    for (let axis = 0; axis < 3; axis++) {
      normal[axis] = ray[axis] - sphere[axis] + nearest * ray[DIRECTION + axis];
      apartSquared += normal[axis] ** 2;
    }
    const halfChord = Math.sqrt(Math.max(sphere[3] ** 2 - apartSquared, 0) / speedSquared);
    for (let axis = 0; axis < 3; axis++) normal[axis] -= halfChord * ray[DIRECTION + axis];
    return sphere[3] > 0 && halfChord < Infinity && nearest - halfChord >= ray[T_MIN];
  }
}
