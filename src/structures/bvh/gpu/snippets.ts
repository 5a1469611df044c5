// The searches of shaders/operations/bvh.wgsl, for users' shaders.

import { functionOf, variableAt } from '../../../compute/user-shaders.ts';
import * as wgsl from '../../../wgsl/declarations.generated.ts';
import type { Snippet } from '../../../wgsl/snippet.ts';
import { TRIANGLES } from '../offsets.ts';
import type { Tree } from '../tree.ts';

/** Functions for any stage of your own shaders. A miss has the index `0xffffffff`, which is `NO_HIT`. */
export interface BvhSnippets {
  /** `bvhRaycast(ray: Ray, cullBackFaces: bool)` gives `index`, `t`, `u`, `v` and `instance`. */
  readonly bvhRaycast: Snippet;
  /** `bvhRaycastAny(ray: Ray, cullBackFaces: bool) -> bool`, for shadows and occlusion. */
  readonly bvhRaycastAny: Snippet;
  /** `bvhClosest(p: vec3f, maxDistance: f32)` gives `index`, `point`, `distance` and `instance`. */
  readonly bvhClosest: Snippet;
}

/**
 * What the searches leave to a caster, for a tree in the variable `array`. It depends only on the kind of tree, so it
 * outlasts any refit.
 */
export function accessTo({ instances, kind }: Tree, array: string, ...uses: Snippet[]): Snippet[] {
  const declare = (keyword: string, name: string, rest: string): Snippet => ({
    name,
    code: `${keyword} ${name}${rest}`,
    dependencies: uses,
  });
  return [
    declare('const', '_BVH_KIND', ` = ${instances ? TRIANGLES : kind}u;`),
    declare('const', '_BVH_INSTANCED', ` = ${Boolean(instances)};`),
    declare('fn', '_bvhLoad', `(at: u32) -> vec4u { return ${array}[at]; }`),
    declare('fn', '_bvhWord', `(at: u32, lane: u32) -> u32 { return ${array}[at][lane]; }`),
  ];
}

export function snippetsFor(tree: Tree, group: number, binding: number): BvhSnippets {
  const access = accessTo(tree, '_bvhTree', variableAt('_bvhTree', group, binding));
  const wrap = (name: string, rest: string, ...uses: Snippet[]): Snippet =>
    functionOf(name, rest, ...access, ...uses);
  return {
    bvhRaycast: wrap(
      'bvhRaycast',
      '(ray: Ray, cullBackFaces: bool) -> _BvhHit { return _bvhCastRay(ray, false, cullBackFaces); }',
      wgsl.Ray,
      wgsl._BvhHit,
      wgsl._bvhCastRay,
    ),
    bvhRaycastAny: wrap(
      'bvhRaycastAny',
      '(ray: Ray, cullBackFaces: bool) -> bool { return _bvhCastRay(ray, true, cullBackFaces).index != _BVH_NONE; }',
      wgsl.Ray,
      wgsl._BVH_NONE,
      wgsl._bvhCastRay,
    ),
    bvhClosest: wrap(
      'bvhClosest',
      '(p: vec3f, maxDistance: f32) -> _BvhClosest { return _bvhNearestTo(p, maxDistance); }',
      wgsl._BvhClosest,
      wgsl._bvhNearestTo,
    ),
  };
}
