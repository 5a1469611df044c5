import type { ArrayInput, ArrayOutput } from '../../arrays/streams.ts';
import {
  type Hierarchy,
  type HierarchyCall,
  NO_PARENT,
  type Parents,
  readHierarchyCall,
} from './description.ts';
import { mat4FromRotationTranslationScale } from '../map/mirrors.generated.ts';

/** Turns local matrices into world matrices, in place. All are affine, so their last rows stay. */
function applyParents({ forest: { order, links }, worlds: { data, offset, stride } }: HierarchyCall): void {
  for (let i = 0; i < order.length; i++) {
    const node = order[i];
    const parent = links[2 * node];
    if (parent === NO_PARENT) continue;
    const p = offset + parent * stride;
    const rightX = data[p];
    const rightY = data[p + 1];
    const rightZ = data[p + 2];
    const upX = data[p + 4];
    const upY = data[p + 5];
    const upZ = data[p + 6];
    const backX = data[p + 8];
    const backY = data[p + 9];
    const backZ = data[p + 10];
    for (let column = 0, at = offset + node * stride; column < 4; column++, at += 4) {
      const x = data[at];
      const y = data[at + 1];
      const z = data[at + 2];
      const moves = column === 3;
      data[at] = rightX * x + upX * y + backX * z + (moves ? data[p + 12] : 0);
      data[at + 1] = rightY * x + upY * y + backY * z + (moves ? data[p + 13] : 0);
      data[at + 2] = rightZ * x + upZ * y + backZ * z + (moves ? data[p + 14] : 0);
    }
  }
}

/**
 * The world matrix (16 floats) of each node: its parent's, times that of its own unit rotation, translation
 * and scale. Parents may come in any order; a cycle or an index that is out of range throws. To check them
 * only once, pass the result of `createHierarchy`.
 */
export function composeHierarchy<Out extends ArrayOutput<Float32Array> = Float32Array<ArrayBuffer>>(
  rotations: ArrayInput<Float32Array>,
  translations: ArrayInput<Float32Array>,
  scales: ArrayInput<Float32Array>,
  parents: Parents | Hierarchy,
  out?: Out,
): NoInfer<Out> {
  const call = readHierarchyCall([rotations, translations, scales], parents, out);
  const { forest, locals, worlds } = call;
  if (forest.count === 0) return call.out as Out;
  mat4FromRotationTranslationScale(rotations, translations, scales, call.out as Out);
  // If every node has the same local transform, only the first has been written.
  if (locals.every(({ count }) => count === 1)) {
    const { data, offset, stride } = worlds;
    for (let node = 1; node < forest.count; node++)
      data.copyWithin(offset + node * stride, offset, offset + 16);
  }
  applyParents(call);
  return call.out as Out;
}
