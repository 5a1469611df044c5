// The checks of a crowd's options and numbers.

import { mustBe } from '../../../core/describe.ts';
import { checkKeys, checkWhole } from '../../../core/options.ts';
import { readOptions, type ResolvedOptions } from '../culling/options.ts';
import type { CrowdLevel, CrowdOptions } from './types.ts';

export const NAME = 'createCrowd';

export interface CrowdSettings {
  readonly capacity: number;
  readonly geometries: readonly CrowdLevel['geometry'][];
  /** It lacks the levels' geometries, which differ from mesh to mesh. */
  readonly culling: ResolvedOptions;
}

/** No speed or time is larger than this, so that what is made of them fits an f32. */
const LARGEST = 2 ** 30;

export function checkNumber(label: string, value: unknown, least = -LARGEST): number {
  if (typeof value === 'number' && value >= least && value <= LARGEST) return value;
  throw new RangeError(mustBe(label, value, `a number from ${least} to ${LARGEST}`));
}

export function readCrowdOptions(options: CrowdOptions): CrowdSettings {
  checkKeys(`${NAME}: options`, options ?? null, ['count', 'levels', 'maxDisplacement', 'occlusion']);
  const { count, levels = [{}], ...rest } = options;
  if (!Array.isArray(levels))
    throw new TypeError(mustBe(`${NAME}: levels`, levels, 'an array of { geometry, minSize }'));
  const geometries = Array.from(levels, (level: CrowdLevel, i) => {
    checkKeys(`${NAME}: levels[${i}]`, level ?? null, ['geometry', 'minSize']);
    const { geometry } = level;
    if (geometry === undefined || typeof geometry === 'function' || geometry?.isBufferGeometry)
      return geometry;
    throw new TypeError(mustBe(`${NAME}: levels[${i}].geometry`, geometry, 'a BufferGeometry or a function'));
  });
  const sizes = levels.map(({ minSize }: CrowdLevel) => ({ minSize }));
  return {
    geometries,
    culling: readOptions({ ...rest, levels: sizes }, NAME),
    capacity: checkWhole(`${NAME}: count`, count, 1),
  };
}
