// The options of cullInstancedMesh, and their checks.

import type { BufferGeometry } from 'three/webgpu';
import { mustBe } from '../../core/describe.ts';
import { checkKeys } from '../../core/options.ts';
import { readLevels } from '../../structures/scene/meshes.ts';
import { NAME } from './draw.ts';

/** One level of detail of a culled `InstancedMesh`. */
export interface InstancedLevel {
  /** What to draw at this level. The default is the mesh's own geometry. */
  readonly geometry?: BufferGeometry;
  /**
   * The least projected diameter, as a fraction of the view's height and not in pixels, at which this level is
   * used: 0.05 is 54 pixels of 1,080. It falls from level to level. The last level's default is 0; above that,
   * smaller instances are not drawn.
   */
  readonly minSize?: number;
}

/** The options of `cullInstancedMesh`. */
export interface InstancedCullingOptions {
  /**
   * The levels of detail, from finest to coarsest. There may be from 1 to 8. The default is the mesh's own geometry
   * alone.
   */
  readonly levels?: readonly InstancedLevel[];
  /**
   * The farthest that the material or a morph target moves a vertex from where its instance's matrix puts it, in the
   * mesh's own space. It is needed if anything does.
   */
  readonly maxDisplacement?: number;
  /**
   * Whether to drop instances that are behind others, or behind what was drawn before the mesh. It splits the render
   * pass in two and builds a depth pyramid, so it pays only where much is hidden. The default is false.
   */
  readonly occlusion?: boolean;
}

export interface ResolvedOptions {
  readonly geometries: readonly (BufferGeometry | undefined)[];
  readonly minSizes: readonly number[];
  readonly maxDisplacement: number | undefined;
  readonly occlusion: boolean;
}

export function readOptions(options: InstancedCullingOptions | undefined): ResolvedOptions {
  checkKeys(`${NAME}: options`, options, ['levels', 'maxDisplacement', 'occlusion']);
  const { levels = [{}], maxDisplacement, occlusion = false } = options ?? {};
  if (typeof occlusion !== 'boolean')
    throw new TypeError(mustBe(`${NAME}: occlusion`, occlusion, 'true or false'));
  if (maxDisplacement !== undefined && !(Number.isFinite(maxDisplacement) && maxDisplacement >= 0))
    throw new RangeError(mustBe(`${NAME}: maxDisplacement`, maxDisplacement, 'a finite number from 0 up'));
  if (!Array.isArray(levels))
    throw new TypeError(mustBe(`${NAME}: levels`, levels, 'an array of { geometry, minSize }'));
  const geometries = Array.from(levels, (level: InstancedLevel, i) => {
    checkKeys(`${NAME}: levels[${i}]`, level ?? null, ['geometry', 'minSize']);
    const { geometry } = level;
    if (geometry !== undefined && !geometry?.isBufferGeometry)
      throw new TypeError(mustBe(`${NAME}: levels[${i}].geometry`, geometry, 'a BufferGeometry'));
    return geometry;
  });
  const sizes = levels.map(({ minSize }: InstancedLevel) => ({ minSize, indexCount: 1 }));
  const minSizes = readLevels(0, sizes, 1, `${NAME}: levels`).map(({ minSize }) => minSize);
  return { geometries, minSizes, maxDisplacement, occlusion };
}
