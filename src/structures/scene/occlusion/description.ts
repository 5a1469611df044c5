// What the two sides' pyramids share.

import { mustBe } from '../../../core/describe.ts';
import { checkKeys } from '../../../core/options.ts';
import type { DepthDirection } from '../occluders.ts';

/** The options of `createDepthPyramid`. */
export interface DepthPyramidOptions {
  /**
   * Which way depth runs in the projection that drew it. It has no default, since the wrong one would hide what is
   * visible. A cull refuses a perspective view whose depth runs the other way. It cannot check an orthographic one.
   */
  readonly depth: DepthDirection;
}

export function readDirection(options: DepthPyramidOptions): DepthDirection {
  checkKeys('createDepthPyramid: options', options ?? null, ['depth']);
  const { depth } = options;
  if (depth !== 'WebGPU' && depth !== 'ReverseZ')
    throw new RangeError(mustBe('createDepthPyramid: depth', depth, "'WebGPU' or 'ReverseZ'"));
  return depth;
}

/** The width and height of each level, from the image's own down to one texel, as a texture's mipmaps have. */
export function levelSizes(width: number, height: number): [width: number, height: number][] {
  return Array.from({ length: 32 - Math.clz32(Math.max(width, height)) }, (_, level) => [
    Math.max(1, width >> level),
    Math.max(1, height >> level),
  ]);
}
