// Derives a view's planes and its measure of projected size, in f64, for both sides.

import { mustBe } from '../../core/describe.ts';
import { checkKeys } from '../../core/options.ts';
import {
  type Frustum,
  frustumFromMatrix,
  type ReadonlyFrustum,
  type ReadonlyMat4,
  type ReadonlyVec3,
  SPLIT_MAX,
  type Vec3,
  vec3AddScaled,
  vec3Cross,
  vec3Dot,
  vec3Length,
} from '../../math/index.ts';
import { CULL_SPHERES, readPlanes } from '../../operations/cull/description.ts';
import { checkFinite } from './check.ts';
import { type DepthFields, readDepthFields } from './depth.ts';

/** A camera or a light to cull a scene for. */
export interface SceneView extends DepthFields {
  /**
   * The projection times the view matrix, with depth from 0 to 1 in either direction. It may be perspective or
   * orthographic, and its far plane may be infinite.
   */
  readonly viewProj: ReadonlyMat4;
  /** The f64 point that `viewProj` is relative to, usually the camera's position. The default is the world's origin. */
  readonly origin?: ReadonlyVec3;
  /** The view whose levels of detail this one uses, so that a shadow matches what casts it. It may have its own. */
  readonly levelsFrom?: SceneView;
  /** Planes to cull by, relative to `origin`, in place of those of `viewProj`. A WebGL matrix needs them. */
  readonly frustum?: ReadonlyFrustum;
}

/** A sphere's projected diameter is `radius × magnification`, divided in perspective by its distance from `eye`. */
interface Lens {
  readonly perspective: boolean;
  readonly magnification: number;
  /** In world space. */
  readonly eye: ReadonlyVec3;
}

export interface ResolvedView extends Pick<SceneView, 'viewProj' | 'occluders' | 'phase'> {
  readonly frustum: ReadonlyFrustum;
  readonly origin: ReadonlyVec3;
  readonly lens: Lens;
  /** If the lists are sorted, the direction in which they run. */
  readonly sortAxis: ReadonlyVec3 | undefined;
}

const WORLD_ORIGIN: Vec3 = [0, 0, 0];

function checkView(view: SceneView, path: string): void {
  checkKeys(path, view ?? null, [
    'viewProj',
    'origin',
    'levelsFrom',
    'frustum',
    'occluders',
    'phase',
    'order',
    'depth',
  ]);
  checkFinite(view.viewProj, 16, `${path}.viewProj`);
  checkFinite(view.origin ?? WORLD_ORIGIN, 3, `${path}.origin`, SPLIT_MAX);
}

/** Distance, unlike depth, does not change as the camera turns, and is as good behind it as before it. */
function lensOf({ viewProj: m, origin = WORLD_ORIGIN }: SceneView, path: string): Lens {
  const [x, y, w] = [0, 1, 3].map((row): Vec3 => [m[row], m[row + 4], m[row + 8]]);
  const across = vec3Cross(y, w);
  const perspective = vec3Length(w) > 0;
  const volume = perspective ? vec3Dot(x, across) : vec3Length(vec3Cross(x, y)) * m[15];
  if (volume === 0)
    throw new RangeError(
      `${path}.viewProj flattens the view to a line; it must be a projection times a view matrix`,
    );
  if (!perspective) return { perspective, magnification: vec3Length(y) / Math.abs(m[15]), eye: origin };

  // The eye is where clip x, y and w are all zero.
  const eye = vec3AddScaled(origin, across, -m[12] / volume);
  vec3AddScaled(eye, vec3Cross(w, x), -m[13] / volume, eye);
  vec3AddScaled(eye, vec3Cross(x, y), -m[15] / volume, eye);
  checkFinite(eye, 3, `${path}: the eye`, SPLIT_MAX);
  // An off-axis view has some of w in y, which shifts the image and does not scale it.
  return { perspective, magnification: vec3Length(across) / vec3Dot(w, w), eye };
}

/** The lens of the view at the end of a chain of `levelsFrom`. A view that names itself ends the chain too. */
function levelLensOf(view: SceneView, path: string): Lens {
  const chain = [view];
  while (view.levelsFrom !== undefined && view.levelsFrom !== view) {
    view = view.levelsFrom;
    path += '.levelsFrom';
    if (chain.includes(view))
      throw new RangeError(
        `${path} leads back to an earlier view; the chain must end at a view with no levelsFrom`,
      );
    checkView(view, path);
    chain.push(view);
  }
  return lensOf(view, path);
}

/** The eye of a perspective matrix, relative to its origin. */
function eyeOf(viewProj: ReadonlyMat4, path: string): ReadonlyVec3 | undefined {
  const { perspective, eye } = lensOf({ viewProj }, path);
  return perspective ? eye : undefined;
}

function usesDepth({ occluders, phase, order, depth }: SceneView): boolean {
  return occluders !== undefined || phase !== undefined || order !== undefined || depth !== undefined;
}

function frustumOf({ viewProj, frustum }: SceneView, path: string): ReadonlyFrustum {
  if (frustum === undefined) return frustumFromMatrix(viewProj);
  const flat = [...readPlanes({ ...CULL_SPHERES, name: path }, frustum, new Float64Array(24))];
  return { planes: [0, 4, 8, 12, 16, 20].map((at) => flat.slice(at, at + 4)) as Frustum['planes'] };
}

export function resolveViews(
  operation: string,
  views: readonly SceneView[],
  side: 'bulk' | 'compute',
): ResolvedView[] {
  if (!Array.isArray(views))
    throw new TypeError(mustBe(`${operation}: views`, views, 'an array of { viewProj, origin }'));
  return Array.from(views, (view: SceneView, i) => {
    const path = `${operation}: views[${i}]`;
    checkView(view, path);
    const { viewProj, origin = WORLD_ORIGIN, occluders, phase } = view;
    const lens = levelLensOf(view, path);
    const firstUser = phase ? views.findIndex((other) => other?.phase && other.occluders === occluders) : i;
    const sortAxis = usesDepth(view) ? readDepthFields(view, eyeOf(viewProj, path), path, side) : undefined;
    if (firstUser < i)
      throw new RangeError(
        `${path}.occluders is that of views[${firstUser}]; a view with a phase must have its own, which keeps its history`,
      );
    return { viewProj, frustum: frustumOf(view, path), origin, lens, occluders, phase, sortAxis };
  });
}
