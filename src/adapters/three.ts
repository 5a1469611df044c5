export * from './three/nodes.generated.ts';
export type { TslFunction, TslInput, TslOutput, TslStruct, TslStructNode } from './three/wrap.ts';
