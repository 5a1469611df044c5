// The searches of shaders/operations/bvh.wgsl, for users' shaders.

import { functionOf, variableAt } from '../../../compute/user-shaders.ts';
import * as wgsl from '../../../wgsl/declarations.generated.ts';
import type { Snippet } from '../../../wgsl/snippet.ts';
import { TRIANGLES } from '../offsets.ts';
import { ALL_BITS, type Tree } from '../tree.ts';

/**
 * Functions for any stage of your own shaders. A miss has the index `0xffffffff`, which is `NO_HIT`. Boxes and spheres have
 * no back faces, so for those `cullBackFaces` makes no difference.
 */
export interface BvhSnippets {
  /** `bvhRaycast(ray: Ray, cullBackFaces: bool)` gives `index`, `t`, `u`, `v` and `instance`. */
  readonly bvhRaycast: Snippet;
  /** `bvhRaycastAny(ray: Ray, cullBackFaces: bool) -> bool`, for shadows and occlusion. */
  readonly bvhRaycastAny: Snippet;
  /** `bvhClosest(p: vec3f, maxDistance: f32)` gives `index`, `point`, `distance` and `instance`. */
  readonly bvhClosest: Snippet;
  /**
   * `bvhNormal(ray: Ray, hit) -> vec3f` is the unit geometric normal, in world space, at the hit that a cast of that ray
   * gave. It points out of a triangle's front face or out of a solid, and is zero for a miss.
   */
  readonly bvhNormal: Snippet;
}

/** A tree of instances also has each search with a last parameter `mask: u32`, which works as that option does. */
export interface InstanceBvhSnippets extends BvhSnippets {
  /** `bvhRaycastMasked(ray: Ray, cullBackFaces: bool, mask: u32)` */
  readonly bvhRaycastMasked: Snippet;
  /** `bvhRaycastAnyMasked(ray: Ray, cullBackFaces: bool, mask: u32) -> bool` */
  readonly bvhRaycastAnyMasked: Snippet;
  /** `bvhClosestMasked(p: vec3f, maxDistance: f32, mask: u32)` */
  readonly bvhClosestMasked: Snippet;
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

export function snippetsFor(tree: Tree, group: number, binding: number): BvhSnippets | InstanceBvhSnippets {
  const access = accessTo(tree, '_bvhTree', variableAt('_bvhTree', group, binding));
  const wrap = (name: string, rest: string, ...uses: Snippet[]): Snippet =>
    functionOf(name, rest, ...access, ...uses);
  const searches = (suffix: string, parameter: string, mask: string): Snippet[] => [
    wrap(
      `bvhRaycast${suffix}`,
      `(ray: Ray, cullBackFaces: bool${parameter}) -> _BvhHit { return _bvhCastRay(ray, false, cullBackFaces, ${mask}); }`,
      wgsl.Ray,
      wgsl._BvhHit,
      wgsl._bvhCastRay,
    ),
    wrap(
      `bvhRaycastAny${suffix}`,
      `(ray: Ray, cullBackFaces: bool${parameter}) -> bool { return _bvhCastRay(ray, true, cullBackFaces, ${mask}).index != _BVH_NONE; }`,
      wgsl.Ray,
      wgsl._BVH_NONE,
      wgsl._bvhCastRay,
    ),
    wrap(
      `bvhClosest${suffix}`,
      `(p: vec3f, maxDistance: f32${parameter}) -> _BvhClosest { return _bvhNearestTo(p, maxDistance, ${mask}); }`,
      wgsl._BvhClosest,
      wgsl._bvhNearestTo,
    ),
  ];
  const [bvhRaycast, bvhRaycastAny, bvhClosest] = searches('', '', `${ALL_BITS >>> 0}u`);
  const bvhNormal = wrap(
    'bvhNormal',
    '(ray: Ray, hit: _BvhHit) -> vec3f { return _bvhNormalAt(ray, hit); }',
    wgsl.Ray,
    wgsl._BvhHit,
    wgsl._bvhNormalAt,
  );
  const shared = { bvhRaycast, bvhRaycastAny, bvhClosest, bvhNormal };
  if (!tree.instances) return shared;
  const [bvhRaycastMasked, bvhRaycastAnyMasked, bvhClosestMasked] = searches('Masked', ', mask: u32', 'mask');
  return { ...shared, bvhRaycastMasked, bvhRaycastAnyMasked, bvhClosestMasked };
}
