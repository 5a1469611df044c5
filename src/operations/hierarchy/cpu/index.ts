import { ArrayCall } from '../../../arrays/call.ts';
import type { FloatArray } from '../../../arrays/packing.ts';
import { isDoubles, ownStream, scatter } from '../../../arrays/streams.ts';
import type { AllocatedFor, ArrayInput, ArrayOutput } from '../../../arrays/types.ts';
import { mat4x4f } from '../../../layout/primitives.ts';
import { runMap } from '../../map/cpu/call.ts';
import * as loops from '../../map/cpu/loops.generated.ts';
import { COMPOSE_HIERARCHY, readHierarchy } from '../description.ts';
import type { Hierarchy, Parents } from '../forest.ts';
import { applyParents } from './plain.ts';
import { composeWithSimd } from './simd.ts';

export { createHierarchy, type Hierarchy, NO_PARENT, type Parents } from '../forest.ts';

/**
 * Updates a transform hierarchy, or scene graph. It gives the world matrix (16 floats) of each node: its parent's,
 * times that of its own unit rotation, translation and scale. Parents may come in any order; a cycle or an index that
 * is out of range throws. To check them only once, pass the result of `createHierarchy`. Unless `out` is in an arena,
 * it borrows 64 bytes a node of working space.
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
  if (!call.precise && composeWithSimd(forest, inputs, target)) return call.out;
  // In f64, a child must not see its parent's matrix rounded to f32.
  const worlds =
    call.precise && !isDoubles(target) ? ownStream(mat4x4f, new Float64Array(target.width * count)) : target;
  runMap({ count, inputs, outputs: [worlds] }, loops.mat4FromRotationTranslationScale);
  applyParents(forest, worlds);
  if (worlds !== target) scatter(target, 0, count, worlds.data);
  return call.out;
}
