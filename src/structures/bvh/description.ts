// The queries' arguments and results, which are the same on the CPU and the GPU.

import { ArrayCall } from '../../arrays/call.ts';
import { checkInPlace, commonCount } from '../../arrays/forms.ts';
import type { Operation, Parameter } from '../../arrays/operation.ts';
import type { FloatArray } from '../../arrays/packing.ts';
import type { ArrayArgument } from '../../arrays/pieces.ts';
import { Capsule, Ray } from '../../arrays/signatures.generated.ts';
import type { ArrayStream } from '../../arrays/streams.ts';
import type { Interleaved, SomeOf } from '../../arrays/types.ts';
import { mustBe } from '../../core/describe.ts';
import { f32, u32, vec3f } from '../../layout/primitives.ts';
import type { Schema } from '../../layout/types.ts';
import { F32_MAX } from '../../math/constants.ts';
import type { Hits } from '../../operations/raycast/description.ts';
import type { Bvh, InstanceBvh } from './types.ts';
import { TRIANGLES } from './offsets.ts';
import { ALL_BITS, type Tree } from './tree.ts';

/** The nearest hit of each ray. It meets a triangle at `(1 − u − v) a + u b + v c`. */
export interface BvhHits<Floats extends FloatArray = Float32Array<ArrayBuffer>> extends Hits<Floats> {
  /** The weight of the triangle's second corner. It is 0 for a miss, a box or a sphere. */
  u: Floats;
  /** The weight of the triangle's third corner. It is 0 for a miss, a box or a sphere. */
  v: Floats;
}

/** What a ray cast also finds if its `out` has room for it. */
export interface BvhNormals<Floats extends FloatArray = Float32Array<ArrayBuffer>> {
  /**
   * The unit geometric normal in world space (3 floats each), or zero for a miss. It points out of a triangle's front
   * face, or out of a solid. For a ray that starts inside a solid, it points back along the ray.
   */
  normal: Floats;
}

/** The nearest item to each point. */
export interface BvhClosest<Floats extends FloatArray = Float32Array<ArrayBuffer>> {
  /** The index of the item, or `NO_HIT` if none is near enough. */
  index: Uint32Array<ArrayBuffer>;
  /** The item's nearest point (3 floats each), or zero. */
  point: Floats;
  /** How far away that is, or `F32_MAX`. */
  distance: Floats;
}

/**
 * The first contact of each capsule, as in `SweepHit`. Its `t` is the fraction of the motion, and a miss has index
 * `NO_HIT`.
 */
export interface BvhContacts<Floats extends FloatArray = Float32Array<ArrayBuffer>> extends Hits<Floats> {
  /** Where it touches the item (3 floats each), or zero for a miss. */
  point: Floats;
  /** The unit direction from there towards the capsule (3 floats each), or zero for a miss. */
  normal: Floats;
}

/** The deepest contact of each capsule. Where it touches nothing, the index is `NO_HIT` and the rest is zero. */
export interface BvhPenetrations<Floats extends FloatArray = Float32Array<ArrayBuffer>> {
  /** The index of the item. */
  index: Uint32Array<ArrayBuffer>;
  /** How far the capsule must move along `normal` to be free of that item. */
  depth: Floats;
  /** The unit direction out of the item (3 floats each). */
  normal: Floats;
  /** The point of the item's surface that it leaves by (3 floats each). */
  point: Floats;
}

/** A tree of instances also says which instance each answer is in, or `NO_HIT`. */
export type ResultFor<Of extends Bvh | InstanceBvh, Result> = Of extends InstanceBvh
  ? Result & { instance: Uint32Array<ArrayBuffer> }
  : Result;

/** What a query gives: its `out`, or else new arrays. */
export type OutOr<Out, Made> = NoInfer<Out extends undefined ? Made : Out>;

/** An array, or a view of one, for each field of a result that you want. */
export type BvhOutput<Result, Floats = FloatArray> = SomeOf<{
  readonly [Name in keyof Result]: Result[Name] extends Uint32Array
    ? Uint32Array | Interleaved<Uint32Array>
    : Floats | Interleaved<Floats>;
}>;

/** The option that every query of a tree has. */
export interface BvhQueryOptions {
  /**
   * It sees only the instances whose mask shares one of these 32 bits. A tree of items refuses it. A search still passes
   * the boxes of the others, so for a few instances among thousands, a tree of their own is quicker.
   */
  readonly mask?: number;
}

/** The options of a ray cast against a tree. */
export interface BvhRayOptions extends BvhQueryOptions {
  /**
   * Whether to pass through the triangles that run clockwise as the ray sees them, in their mesh's own space. The
   * default is false. A tree of boxes or spheres refuses it.
   */
  readonly cullBackFaces?: boolean;
}

/** The options of a search for nearest points. */
export interface BvhClosestOptions extends BvhQueryOptions {
  /** Nothing farther than this is found, which makes the search quicker. */
  readonly maxDistance?: number;
}

export const RAY_KEYS = ['cullBackFaces', 'mask'] as const;
export const CLOSEST_KEYS = ['maxDistance', 'mask'] as const;

/** The query's mask as an i32. A negative one is taken too, since `~bits` and `1 << 31` are. */
export function readMask(name: string, options: BvhQueryOptions | undefined, tree: Tree): number {
  const mask = options?.mask;
  if (mask === undefined) return ALL_BITS;
  if (typeof mask !== 'number' || (mask !== (mask | 0) && mask !== mask >>> 0))
    throw new RangeError(mustBe(`${name}: mask`, mask, 'a whole number of 32 bits'));
  if (!tree.instances)
    throw new TypeError(`${name}: there is a mask, but the tree holds items; only instances have masks`);
  return mask | 0;
}

/** A ray cast finds normals only for an `out` that asks, so that others pay nothing for them. */
export function wantsNormals(out: unknown): boolean {
  return typeof out === 'object' && out !== null && 'normal' in out;
}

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
export type QueryOperations = readonly [plain: Operation, placed: Operation];

function operationsOf(
  name: string,
  inputs: readonly Parameter[],
  fields?: Readonly<Record<string, Schema>>,
): QueryOperations {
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

export const operationFor = (operations: QueryOperations, tree: Tree): Operation =>
  operations[tree.instances ? 1 : 0];

/** What takes the tree's place among a call's arguments, so that only matrices in f64 bear on its precision. */
export function emptyArrayFor(tree: Tree): Float64Array | number[] {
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
  const operation = operationFor(operations, tree);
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
