import { ArrayCall } from '../../arrays/call.ts';
import type { FloatArray } from '../../arrays/packing.ts';
import { type ArrayStream, ownStream, scatter } from '../../arrays/streams.ts';
import type { AllocatedFor, ArrayInput, ArrayOutput } from '../../arrays/types.ts';
import { mat4x4f } from '../../layout/primitives.ts';
import { runMap } from '../map/call.ts';
import * as loops from '../map/loops.generated.ts';
import * as kernels from '../map/simd.generated.ts';
import { COMPOSE_HIERARCHY, readHierarchy } from './description.ts';
import { type Forest, type Hierarchy, NO_PARENT, type Parents } from './forest.ts';

export { createHierarchy, type Hierarchy, NO_PARENT, type Parents } from './forest.ts';

/** Turns local matrices into world matrices, in place. All are affine, so their last rows stay. */
function applyParents({ order, links }: Forest, { data, offset, stride }: ArrayStream): void {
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
export function composeHierarchy<
  Rotations extends ArrayInput<FloatArray>,
  Translations extends ArrayInput<FloatArray>,
  Scales extends ArrayInput<FloatArray>,
  Out extends ArrayOutput<FloatArray> = AllocatedFor<FloatArray, Rotations | Translations | Scales>,
>(
  rotations: Rotations,
  translations: Translations,
  scales: Scales,
  parents: Parents | Hierarchy,
  out?: Out,
): NoInfer<Out> {
  const call = new ArrayCall('cpu', COMPOSE_HIERARCHY, [rotations, translations, scales], out);
  const [forest, inputs, target] = readHierarchy(call, parents);
  const { count } = forest;
  // In f64, a child must not see its parent's matrix rounded to f32.
  const worlds =
    call.precise && target.unit === 1 ? ownStream(mat4x4f, new Float64Array(16 * count)) : target;
  const kernel = call.precise ? undefined : kernels.mat4FromRotationTranslationScale;
  runMap({ count, inputs, outputs: [worlds] }, loops.mat4FromRotationTranslationScale, kernel);
  applyParents(forest, worlds);
  if (worlds !== target) scatter(target, 0, count, worlds.data);
  return call.out;
}
