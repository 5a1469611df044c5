export type { ArrayInput, ArrayOutput, Interleaved } from '../layout/packed/arrays.ts';
export * from './mirrors.generated.ts';
