export type { Domain } from './domains/basic.ts';
/** Generators of random test inputs, for the `domain` of a registration. */
export * as domains from './domains/index.ts';
export { defineKernelMirror, type KernelMirror, type KernelRegistration } from './kernels/mirror.ts';
export { poison } from './kernels/store.ts';
export type { KernelTexture } from './kernels/textures.ts';
export { assertParity } from './runner/assert.ts';
export { reportPage } from './report/page.ts';
export { defineMirror } from './runner/define.ts';
export type { Mirror, Registration } from './runner/mirror.ts';
export { families, mirrors } from './mirrors.generated.ts';
export { operations } from './operations.generated.ts';
export type { Operation } from './runner/operation.ts';
export { Random } from './runner/random.ts';
export { formatAdapter, formatReport } from './report/terminal.ts';
export type * from './runner/results.ts';
export { type Check, type ParityOptions, runParity, summarizeAdapter } from './runner/run.ts';
export { suite } from './runner/suite.ts';
/** The rules for how closely a shader's result must agree with its reference. */
export * as tolerances from './tolerances/index.ts';
/** The sizes that a tolerance's error bound is relative to. */
export * as scales from './tolerances/scales.ts';
export type { Tolerance } from './tolerances/tolerance.ts';
