// The search of shaders/operations/grid.wgsl, for users' shaders.

import { functionOf, variableAt } from '../../../compute/user-shaders.ts';
import * as wgsl from '../../../wgsl/declarations.generated.ts';
import type { Snippet } from '../../../wgsl/snippet.ts';

/**
 * Functions for your own shaders, as in `var near = gridSearch(p); while gridNext(&near) { … }`. A search looks at every
 * point in the 27 cells around it, which are each about as wide as the radius. Lavapipe, a software driver, ends a shader's
 * loops after 65,535 iterations, which cuts short a search of cells that hold tens of thousands of points.
 */
export interface PointGridSnippets {
  /** `gridSearch(center: vec3f)` starts a search for the points within the radius, which include any at `center` itself. */
  readonly gridSearch: Snippet;
  /**
   * `gridNext(&search) -> bool` moves to the next of those points, and sets the search's `index`, `point` and
   * `distanceSquared`. It is false once each has been visited.
   */
  readonly gridNext: Snippet;
  /**
   * `gridIndex(place: u32) -> u32` lists the indices of all the points, cell by cell, and is `0xffffffff` past the last.
   * Invocations that take their points in this order read the same memory as their neighbours.
   */
  readonly gridIndex: Snippet;
}

export function snippetsFor(group: number, binding: number): PointGridSnippets {
  const vectors = variableAt('_gridVectors', group, binding);
  return {
    gridSearch: functionOf(
      'gridSearch',
      '(center: vec3f) -> _GridSearch { return _gridSearchAround(center); }',
      vectors,
      wgsl._gridSearchAround,
    ),
    gridNext: functionOf(
      'gridNext',
      '(search: ptr<function, _GridSearch>) -> bool { return _gridAdvance(search); }',
      vectors,
      wgsl._gridAdvance,
    ),
    gridIndex: functionOf(
      'gridIndex',
      '(place: u32) -> u32 { return _gridIndexAt(place); }',
      vectors,
      wgsl._gridIndexAt,
    ),
  };
}
