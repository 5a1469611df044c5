export type { Domain } from './domains/basic.ts';
export * as domains from './domains/index.ts';
export { defineMirror, type Mirror, type Registration } from './mirror.ts';
export { families, mirrors } from './mirrors.generated.ts';
export { operations } from './operations/index.ts';
export type { Operation } from './operations/operation.ts';
export { Random } from './random.ts';
export {
  type AdapterSummary,
  formatAdapter,
  formatReport,
  type MirrorResult,
  type Mismatch,
  type ParityReport,
} from './report.ts';
export { type ParityOptions, runParity, summarizeAdapter } from './run.ts';
export { suite } from './suite.ts';
export * as tolerances from './tolerances/index.ts';
export * as scales from './tolerances/scales.ts';
export type { Tolerance } from './tolerances/tolerance.ts';
