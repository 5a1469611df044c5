import bounds from './bounds.ts';
import culls from './cull.ts';
import hierarchy from './hierarchy.ts';
import type { Operation } from './operation.ts';
import raycasts from './raycast.ts';
import { sceneCull, scenePrecision } from './scene.ts';
import { slice } from './slice.ts';

/** The checks of twinmath's whole operations. They run wherever the mirrors do. */
export const operations: readonly Operation[] = [
  ...culls,
  ...raycasts,
  bounds,
  hierarchy,
  slice,
  sceneCull,
  scenePrecision,
];
