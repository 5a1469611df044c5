// The queries as operations on arrays, by which the CPU and the GPU read their arguments.

import { ArrayCall } from '../../arrays/call.ts';
import { checkInPlace, commonCount } from '../../arrays/forms.ts';
import type { Operation, Parameter } from '../../arrays/operation.ts';
import type { ArrayArgument } from '../../arrays/pieces.ts';
import { Capsule, Ray } from '../../arrays/signatures.generated.ts';
import type { ArrayStream } from '../../arrays/streams.ts';
import { f32, u32, vec3f } from '../../layout/primitives.ts';
import type { Schema } from '../../layout/types.ts';
import type { Tree } from './tree.ts';

/** Something for a tree of items, and its counterpart for a tree of instances, whose results have one more field. */
export interface ByTree<Value> {
  readonly ofItems: Value;
  readonly ofInstances: Value;
}

export function forTree<Value>(both: ByTree<Value>, tree: Tree): Value {
  return tree.instances ? both.ofInstances : both.ofItems;
}

export type QueryOperations = ByTree<Operation>;

/** A query whose result is indices. The tree is its last parameter, where an empty array stands in for it. */
export function describeIndices(name: string, inputs: readonly Parameter[]): Operation {
  return { name, parameters: [...inputs, { name: 'bvh', type: f32 }], result: u32 };
}

function operationsOf(
  name: string,
  inputs: readonly Parameter[],
  fields?: Readonly<Record<string, Schema>>,
): QueryOperations {
  const operation = describeIndices(name, inputs);
  const of = (extra: object): Operation => ({
    ...operation,
    result: fields
      ? { kind: 'struct', name: 'Result', fields: { ...fields, ...extra }, runtimeSized: false, depth: 1 }
      : operation.result,
  });
  return { ofItems: of({}), ofInstances: of({ instance: u32 }) };
}

export const describeRaycast = (name: string, withNormals = false): QueryOperations =>
  operationsOf(name, [{ name: 'rays', type: Ray }], {
    index: u32,
    t: f32,
    u: f32,
    v: f32,
    ...(withNormals && { normal: vec3f }),
  });
export const describeAny = (name: string): QueryOperations =>
  operationsOf(name, [{ name: 'rays', type: Ray }]);
export const describeClosest = (name: string): QueryOperations =>
  operationsOf(name, [{ name: 'points', type: vec3f }], { index: u32, point: vec3f, distance: f32 });
export const describeSweep = (name: string): QueryOperations =>
  operationsOf(
    name,
    [
      { name: 'capsules', type: Capsule },
      { name: 'motions', type: vec3f },
    ],
    { index: u32, t: f32, point: vec3f, normal: vec3f },
  );
export const describePenetration = (name: string): QueryOperations =>
  operationsOf(name, [{ name: 'capsules', type: Capsule }], {
    index: u32,
    depth: f32,
    normal: vec3f,
    point: vec3f,
  });

/** What takes the tree's place among a call's arguments, so that only matrices in f64 bear on its precision. */
function emptyArrayFor(tree: Tree): Float64Array | number[] {
  return tree.instances?.wide ? new Float64Array() : [];
}

export interface QueryCall<Out> {
  readonly call: ArrayCall<Out>;
  readonly inputs: readonly ArrayArgument[];
  readonly outputs: readonly ArrayStream[];
  readonly count: number;
}

export function readQuery<Out>(
  side: 'cpu' | 'gpu',
  operations: QueryOperations,
  tree: Tree,
  args: readonly unknown[],
  out: Out | undefined,
): QueryCall<Out> {
  const operation = forTree(operations, tree);
  const call = new ArrayCall(side, operation, [...args, emptyArrayFor(tree)], out);
  // On the CPU, plain numbers keep their digits even beside a Float32Array.
  const reader =
    side === 'gpu' || call.precise
      ? call
      : new ArrayCall(side, operation, [...args, new Float64Array()], out);
  const inputs = args.map((_, position) => reader.input(position));
  const count = commonCount(inputs);
  const outputs = call.outputs(count, { writeOnly: side === 'cpu' });
  checkInPlace(inputs, outputs, count);
  return { call, inputs, outputs, count };
}
