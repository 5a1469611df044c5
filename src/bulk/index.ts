export type { ArrayInput, ArrayOutput, Interleaved } from '../layout/packed/arrays.ts';
export * from './mirrors.generated.ts';
export { type Arena, createArena } from './arena.ts';
export { cullAabbs, cullSpheres } from './cull.ts';
