// The searches of shaders/operations/bvh.wgsl, for users' shaders.

import * as wgsl from '../../../wgsl/declarations.generated.ts';
import type { Snippet } from '../../../wgsl/snippet.ts';

/** Functions for any stage of your own shaders. A miss has the index `0xffffffff`, which is `NO_HIT`. */
export interface BvhSnippets {
  /** `bvhRaycast(ray: Ray, cullBackFaces: bool)` gives `index`, `t`, `u`, `v` and `instance`. */
  readonly bvhRaycast: Snippet;
  /** `bvhRaycastAny(ray: Ray, cullBackFaces: bool) -> bool`, for shadows and occlusion. */
  readonly bvhRaycastAny: Snippet;
  /** `bvhClosest(p: vec3f, maxDistance: f32)` gives `index`, `point`, `distance` and `instance`. */
  readonly bvhClosest: Snippet;
}

export function snippetsFor(constants: readonly Snippet[], group: number, binding: number): BvhSnippets {
  const tree = {
    name: '_bvhTree',
    code: `@group(${group}) @binding(${binding}) var<storage> _bvhTree: array<vec4u>;`,
    dependencies: [],
  };
  const load = {
    name: '_bvhLoad',
    code: 'fn _bvhLoad(at: u32) -> vec4u { return _bvhTree[at]; }',
    dependencies: [tree],
  };
  const wrap = (name: string, rest: string, ...uses: Snippet[]): Snippet => ({
    name,
    code: `fn ${name}${rest}`,
    dependencies: [...constants, load, ...uses],
  });
  return {
    bvhRaycast: wrap(
      'bvhRaycast',
      '(ray: Ray, cullBackFaces: bool) -> _BvhHit { return _bvhNearestHit(ray, cullBackFaces); }',
      wgsl.Ray,
      wgsl._BvhHit,
      wgsl._bvhNearestHit,
    ),
    bvhRaycastAny: wrap(
      'bvhRaycastAny',
      '(ray: Ray, cullBackFaces: bool) -> bool { return _bvhAnyHit(ray, cullBackFaces) != 0xffffffffu; }',
      wgsl.Ray,
      wgsl._bvhAnyHit,
    ),
    bvhClosest: wrap(
      'bvhClosest',
      '(p: vec3f, maxDistance: f32) -> _BvhClosest { return _bvhClosestPoint(p, maxDistance); }',
      wgsl._BvhClosest,
      wgsl._bvhClosestPoint,
    ),
  };
}
