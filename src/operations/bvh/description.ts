// The queries' arguments and results, which are the same on the CPU and the GPU.

import { ArrayCall } from '../../arrays/call.ts';
import { checkInPlace, commonCount } from '../../arrays/forms.ts';
import type { Operation, Parameter } from '../../arrays/operation.ts';
import type { FloatArray } from '../../arrays/packing.ts';
import type { ArrayArgument } from '../../arrays/pieces.ts';
import { Capsule, Ray } from '../../arrays/signatures.generated.ts';
import type { ArrayStream } from '../../arrays/streams.ts';
import type { Interleaved } from '../../arrays/types.ts';
import { mustBe } from '../../core/describe.ts';
import { f32, u32, vec3f } from '../../layout/primitives.ts';
import type { Schema } from '../../layout/types.ts';
import { F32_MAX } from '../../math/constants.ts';
import type { Hits } from '../raycast/description.ts';
import type { Bvh } from './create.ts';
import { TRIANGLES } from './format.ts';
import type { InstanceBvh } from './instances.ts';
import type { Tree } from './tree.ts';

/** For each ray, also where it meets its triangle: at `(1 − u − v) a + u b + v c`. For other items they are 0. */
export interface BvhHits<Floats extends FloatArray = Float32Array<ArrayBuffer>> extends Hits<Floats> {
  u: Floats;
  v: Floats;
}

/** For each point, the nearest item and the nearest point of it. With none, they are `NO_HIT`, zero and `F32_MAX`. */
export interface BvhClosest<Floats extends FloatArray = Float32Array<ArrayBuffer>> {
  index: Uint32Array<ArrayBuffer>;
  point: Floats;
  distance: Floats;
}

/** For each capsule, its first contact, as in `SweepHit`. A miss has index `NO_HIT`. */
export interface BvhContacts<Floats extends FloatArray = Float32Array<ArrayBuffer>> extends Hits<Floats> {
  point: Floats;
  normal: Floats;
}

/** A tree of instances also says which instance each answer is in, or `NO_HIT`. */
export type ResultFor<Of extends Bvh | InstanceBvh, Result> = Of extends InstanceBvh
  ? Result & { instance: Uint32Array<ArrayBuffer> }
  : Result;

/** What a query gives: its `out`, or else new arrays. */
export type OutOr<Out, Made> = NoInfer<Out extends undefined ? Made : Out>;

/** An array, or a view of one, for each field of a result. */
export type BvhOutput<Result, Floats = FloatArray> = {
  readonly [Name in keyof Result]: Result[Name] extends Uint32Array
    ? Uint32Array | Interleaved<Uint32Array>
    : Floats | Interleaved<Floats>;
};

export interface BvhRayOptions {
  /**
   * Whether to pass through the triangles that run clockwise as the ray sees them, in their mesh's own space. The
   * default is false. A tree of boxes or spheres refuses it.
   */
  readonly cullBackFaces?: boolean;
}

export interface BvhClosestOptions {
  /** Nothing farther than this is found, which makes the search quicker. */
  readonly maxDistance?: number;
}

export const RAY_KEYS = ['cullBackFaces'] as const;
export const CLOSEST_KEYS = ['maxDistance'] as const;

export function cullsBackFaces(name: string, options: BvhRayOptions | undefined, tree: Tree): boolean {
  const value = options?.cullBackFaces ?? false;
  if (typeof value !== 'boolean') throw new TypeError(mustBe(`${name}: cullBackFaces`, value, 'a boolean'));
  if (value && tree.kind !== TRIANGLES && !tree.instances)
    throw new TypeError(
      `${name}: cullBackFaces is true, but the tree holds solids; only triangles have a back face`,
    );
  return value;
}

/** It fills `out`, since V8 would allocate for a number that it gave back. */
export function readMaxDistance<Out extends { maxDistance: number }>(
  name: string,
  options: BvhClosestOptions | undefined,
  out: Out,
): Out {
  out.maxDistance = F32_MAX;
  if (!options || options.maxDistance === undefined) return out;
  if (typeof options.maxDistance !== 'number' || !(options.maxDistance >= 0))
    throw new RangeError(
      mustBe(`${name}: maxDistance`, options.maxDistance, 'a number that is not negative'),
    );
  out.maxDistance = Math.min(options.maxDistance, F32_MAX);
  return out;
}

/** A query on a tree of items, and the same on a tree of instances. */
export type Described = readonly [plain: Operation, placed: Operation];

function describe(
  name: string,
  inputs: readonly Parameter[],
  fields?: Readonly<Record<string, Schema>>,
): Described {
  const parameters = [...inputs, { name: 'bvh', type: f32 }];
  const of = (extra: object): Operation => ({
    name,
    parameters,
    result: fields
      ? { kind: 'struct', name: 'Result', fields: { ...fields, ...extra }, runtimeSized: false, depth: 1 }
      : u32,
  });
  return [of({}), of({ instance: u32 })];
}

export const describeRaycast = (name: string): Described =>
  describe(name, [{ name: 'rays', type: Ray }], { index: u32, t: f32, u: f32, v: f32 });
export const describeAny = (name: string): Described => describe(name, [{ name: 'rays', type: Ray }]);
export const describeClosest = (name: string): Described =>
  describe(name, [{ name: 'points', type: vec3f }], { index: u32, point: vec3f, distance: f32 });
export const describeSweep = (name: string): Described =>
  describe(
    name,
    [
      { name: 'capsules', type: Capsule },
      { name: 'motions', type: vec3f },
    ],
    { index: u32, t: f32, point: vec3f, normal: vec3f },
  );

export const operationFor = (described: Described, tree: Tree): Operation =>
  described[tree.instances ? 1 : 0];

/** An array that stands for the tree among a call's arguments, so that it has the precision of the brute-force call. */
export function standIn(tree: Tree): FloatArray {
  return tree.instances?.wide ? new Float64Array() : new Float32Array();
}

export interface QueryCall<Out> {
  readonly call: ArrayCall<Out>;
  readonly inputs: readonly ArrayArgument[];
  readonly outputs: readonly ArrayStream[];
  readonly count: number;
}

export function readQuery<Out>(
  side: 'cpu' | 'gpu',
  described: Described,
  tree: Tree,
  args: readonly unknown[],
  out: Out | undefined,
): QueryCall<Out> {
  const call = new ArrayCall(side, operationFor(described, tree), [...args, standIn(tree)], out);
  const inputs = args.map((_, position) => call.input(position));
  const count = commonCount(inputs);
  const outputs = call.outputs(count);
  checkInPlace(inputs, outputs, count);
  return { call, inputs, outputs, count };
}
