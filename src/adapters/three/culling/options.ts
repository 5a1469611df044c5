// The options of cullInstancedMesh, and their checks.

import type { BufferGeometry } from 'three/webgpu';
import { mustBe } from '../../../core/describe.ts';
import { checkKeys } from '../../../core/options.ts';
import { readLevels } from '../../../structures/scene/meshes.ts';
import { NAME } from '../draw.ts';

/** One level of detail of a culled `InstancedMesh`. */
export interface InstancedLevel {
  /**
   * What to draw at this level. The default is the mesh's own geometry. Another needs the mesh's instanced attributes
   * and, if the mesh has several materials, groups of its own.
   */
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
   * alone. A shadow uses the level that its caster has on the screen. Each level is a separate draw, which changes the
   * order of blending.
   */
  readonly levels?: readonly InstancedLevel[];
  /**
   * The farthest that the material or a morph target moves a vertex from where its instance's matrix puts it, in the
   * mesh's own space. A `positionNode`, a `displacementMap`, a morph target, a skeleton or any node that assigns to
   * `positionLocal` needs it.
   */
  readonly maxDisplacement?: number;
  /**
   * Whether to drop instances that are behind others, or behind opaque objects. It splits the render pass and builds a
   * depth pyramid, so it pays only where much is hidden. The default is false.
   *
   * Meshes share a split until three.js comes to another `renderOrder`, or to a draw whose place in the order matters,
   * such as one that blends. What was drawn by then can hide instances. On three 0.185 with reversed depth, a higher
   * `renderOrder` is drawn first. Where two surfaces of one `renderOrder` have exactly the same depth, this can change
   * which one shows. The instances' data take twice as much memory in a view.
   *
   * A draw has only frustum culling where dropping hidden instances could change the image, or where the pass cannot
   * be split:
   *
   * - The material blends, writes its own depth, the stencil or storage, has a polygon offset, draws lines or points,
   *   or does not test and write depth in the usual way. A logarithmic depth buffer makes every material write its own.
   * - The render is of a shadow map, uses a viewport that is not the whole target, has a depth texture with layers, has
   *   a target that discards its samples or has its own blend mode, or has an `occlusionTest`.
   * - The renderer already keeps pyramids for 32 other targets. One is freed when 256 renders have not used it.
   */
  readonly occlusion?: boolean;
}

export interface ResolvedOptions {
  /** That of the function that the user called, for errors and warnings. */
  readonly name: string;
  readonly geometries: readonly (BufferGeometry | undefined)[];
  readonly minSizes: readonly number[];
  readonly maxDisplacement: number | undefined;
  readonly occlusion: boolean;
}

export function readOptions(
  options: InstancedCullingOptions | undefined,
  name: string = NAME,
): ResolvedOptions {
  checkKeys(`${name}: options`, options, ['levels', 'maxDisplacement', 'occlusion']);
  const { levels = [{}], maxDisplacement, occlusion = false } = options ?? {};
  if (typeof occlusion !== 'boolean')
    throw new TypeError(mustBe(`${name}: occlusion`, occlusion, 'true or false'));
  if (maxDisplacement !== undefined && !(Number.isFinite(maxDisplacement) && maxDisplacement >= 0))
    throw new RangeError(mustBe(`${name}: maxDisplacement`, maxDisplacement, 'a finite number from 0 up'));
  if (!Array.isArray(levels))
    throw new TypeError(mustBe(`${name}: levels`, levels, 'an array of { geometry, minSize }'));
  const geometries = Array.from(levels, (level: InstancedLevel, i) => {
    checkKeys(`${name}: levels[${i}]`, level ?? null, ['geometry', 'minSize']);
    const { geometry } = level;
    if (geometry !== undefined && !geometry?.isBufferGeometry)
      throw new TypeError(mustBe(`${name}: levels[${i}].geometry`, geometry, 'a BufferGeometry'));
    return geometry;
  });
  const sizes = levels.map(({ minSize }: InstancedLevel) => ({ minSize, indexCount: 1 }));
  const minSizes = readLevels(0, sizes, 1, `${name}: levels`).map(({ minSize }) => minSize);
  return { name, geometries, minSizes, maxDisplacement, occlusion };
}
