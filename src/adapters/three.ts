export * from './three/nodes.generated.ts';
export type { TslFunction, TslInput, TslStruct, TslStructNode } from './three/wrap.ts';
