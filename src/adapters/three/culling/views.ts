// three.js's cameras and geometries, in the scene culler's terms.

import { BufferGeometry, type Camera, DynamicDrawUsage, Matrix4, Sphere } from 'three/webgpu';
import type { ReadonlySphere, Vec3 } from '../../../math/index.ts';
import { NAME } from '../draw.ts';
import { type ResolvedView, resolveViews, type SceneView } from '../../../structures/scene/view.ts';

/**
 * The hardware clips to 0 ≤ z ≤ w of whatever matrix three.js gives it, so no depth convention needs a case of its own.
 * A camera that shows nothing, such as that of a canvas with no height, has no view.
 */
function sceneViewOf({
  projectionMatrix,
  matrixWorld,
  matrixWorldInverse,
  reversedDepth,
}: Camera): SceneView | undefined {
  const origin = matrixWorld.elements.slice(12, 15) as Vec3;
  const matrix = new Matrix4()
    .makeTranslation(...origin)
    .premultiply(matrixWorldInverse)
    .premultiply(projectionMatrix);
  // A camera with a scale of 0 has a view matrix of zeros.
  if (!matrix.elements.every(Number.isFinite) || matrixWorldInverse.determinant() === 0) return undefined;
  // With forward depth, z rounds to w in f32 well beyond the far plane, and what is there is still drawn.
  if (!reversedDepth) for (let at = 2; at < 16; at += 4) matrix.elements[at] *= 1 - 2 ** -21;
  return { viewProj: matrix.elements, origin };
}

/** Its levels of detail are those of `levelsFrom`, if that is given. */
export function viewOf(camera: Camera, levelsFrom: Camera | undefined): ResolvedView | undefined {
  const view = sceneViewOf(camera);
  if (!view) return undefined;
  return resolveViews(NAME, [{ levelsFrom: levelsFrom && sceneViewOf(levelsFrom), ...view }], 'compute')[0];
}

const known = /* @__PURE__ */ new WeakMap<object, { readonly version: number; readonly sphere: Sphere }>();

/** A geometry's own `boundingSphere` is not used, since three.js does not renew it when the vertices change. */
function sphereOf({ attributes: { position } }: BufferGeometry): Sphere {
  const { version, usage } = 'data' in position ? position.data : position;
  const last = known.get(position);
  if (last?.version === version && usage !== DynamicDrawUsage) return last.sphere;
  const bare = new BufferGeometry().setAttribute('position', position);
  bare.computeBoundingSphere();
  known.set(position, { version, sphere: bare.boundingSphere! });
  return bare.boundingSphere!;
}

/** The sphere around the geometries of all of the objects. */
export function boundsOf(objects: readonly { readonly geometry: BufferGeometry }[]): ReadonlySphere {
  const union = new Sphere();
  for (const { geometry } of objects) union.union(sphereOf(geometry));
  const { center, radius } = union;
  return [center.x, center.y, center.z, radius];
}
