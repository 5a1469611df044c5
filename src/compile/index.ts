export type { CompiledFunction } from '../arrays/compiled.ts';
export { type CompileOptions, compileSnippet } from './snippet.ts';
