import type { BOXES, SPHERES, TRIANGLES } from './offsets.ts';

export * from './offsets.ts';

/** A build of this many stays within the 2 GiB that kernels can address. */
export const MOST_ITEMS = 2 ** 24;

export type Kind = typeof SPHERES | typeof BOXES | typeof TRIANGLES;

/** The kernels' squares and products cannot overflow below this. Queries past it take the plain loops, in f64. */
export const KERNEL_RANGE = 2 ** 59;
