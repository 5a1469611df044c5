import type { Operation } from './operation.ts';
import { sceneCull, scenePrecision } from './scene.ts';

/** The checks of twinmath's whole operations. They run wherever the mirrors do. */
export const operations: readonly Operation[] = [sceneCull, scenePrecision];
