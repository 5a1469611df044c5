import type { Operation } from './operation.ts';

/** The checks of twinmath's whole operations. They run wherever the mirrors do. */
export const operations: readonly Operation[] = [];
