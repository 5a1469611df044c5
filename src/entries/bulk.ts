export type { JobOptions } from '../arrays/job.ts';
export type { ArrayInput, ArrayOutput, IndexedTriangles, Interleaved, Selection } from '../arrays/types.ts';
export { type Arena, createArena } from '../bulk/arena.ts';
export * from './bulk.generated.ts';
