export { declareWgsl } from './declare.ts';
export type { Bytes, Path, ReadOptions, SchemaAt } from './locate.ts';
export { byteLengthOf, type Layout, layoutOf, type Rules } from './offsets.ts';
export * from './primitives.ts';
export { readElement, readField, readStruct } from './read.ts';
export {
  aligned,
  array,
  type ArraySchema,
  type Attributed,
  type Fields,
  type ReadValueOf,
  type Schema,
  sized,
  struct,
  type StructSchema,
  type ValueOf,
} from './schema.ts';
export { writeElement, writeField, type WriteOptions, writeStruct } from './write.ts';
export { formatLayout } from './table.ts';
export { checkUniforms, type UniformProblem } from './source/bindings.ts';
export { assertLayout, structFromWgsl } from './source/compare.ts';
export { WgslError } from './source/cursor.ts';
