// The nearest item along each ray. The kernels are in shaders/operations/raycast.wgsl.

import { ArrayCall } from '../../../arrays/call.ts';
import { inputOf } from '../../../arrays/forms.ts';
import type { JobOptions } from '../../../arrays/job.ts';
import { packingOf } from '../../../arrays/packing.ts';
import { pieceOf } from '../../../arrays/pieces.ts';
import { _Nearest } from '../../../arrays/signatures.generated.ts';
import { checkSeparate, rangeOf } from '../../../arrays/strides.ts';
import type { ArrayInput, IndexedTriangles, OutOr, SomeOf } from '../../../arrays/types.ts';
import {
  type BufferArgument,
  BufferCall,
  type BufferInput,
  type BufferRef,
  type BufferStream,
  type CountOptions,
} from '../../../compute/buffers.ts';
import type { Context } from '../../../compute/context.ts';
import { drive, PIECE_WORDS, rangesOf, type Work } from '../../../compute/drive.ts';
import { specialize } from '../../../compute/kernel.ts';
import { raycastFinish, raycastFold, raycastShare } from '../../../compute/kernels.generated.ts';
import { elementsIn, launch, type Launch, rangeOfArgument } from '../../../compute/launch.ts';
import { FIRST_PIECE, PieceSizer } from '../../../compute/piece-sizer.ts';
import { record } from '../../../compute/record.ts';
import { f32, u32 } from '../../../layout/primitives.ts';
import { typeName } from '../../../layout/types.ts';
import type { ReadonlyAabb, ReadonlyRay } from '../../../math/index.ts';
import * as wgsl from '../../../wgsl/declarations.generated.ts';
import type { Snippet } from '../../../wgsl/snippet.ts';
import {
  type Hits,
  type HitsOutput,
  offerHit,
  RAYCAST_AABBS,
  RAYCAST_SPHERES,
  RAYCAST_TRIANGLES,
  type RaycastKind,
  readRaycast,
} from '../description.ts';

export { type Hits, type HitsOutput, NO_HIT } from '../description.ts';

/** Enough invocations to fill a large GPU. The items are divided into shares until there are this many. */
const INVOCATIONS = 1 << 16;
const MOST_RAYS = 1 << 18;
/** Items for one invocation in one dispatch. Lavapipe cuts it off after 65,535 turns of all its loops. */
const SHORTEST_RUN = 64;
const LONGEST_RUN = 4096;
/** Pairs of a ray and an item. */
const PAIRS_PER_DISPATCH = 2 ** 28;
const PAIRS_IN_FIRST_PIECE = 2 ** 22;
/** Up to this many shares are merged in one step. */
const MOST_MERGED = 64;

interface Cast {
  readonly kind: RaycastKind;
  readonly kernel: typeof raycastShare;
}

function castBy(kind: RaycastKind, outline: Snippet, distance: Snippet): Cast {
  const type = kind.parameters[1].type!;
  const item = typeName(type);
  const code = `const _IS_SOLID = ${kind !== RAYCAST_TRIANGLES};
fn _outlineOf(origin: vec3f, item: ${item}) -> _Outline { return ${outline.name}(origin, item); }
fn _distanceTo(ray: Ray, item: ${item}, bits: array<u32, ${packingOf(type).width}>) -> f32 { return ${distance.name}(ray, item, bits); }`;
  return { kind, kernel: specialize(raycastShare, code, [outline, distance]) };
}

const BOXES = castBy(RAYCAST_AABBS, wgsl._outlineAabb, wgsl._distanceToAabb);
const SPHERES = castBy(RAYCAST_SPHERES, wgsl._outlineSphere, wgsl._distanceToSphere);
const TRIANGLES = castBy(RAYCAST_TRIANGLES, wgsl._outlineTriangle, wgsl._distanceToTriangle);

/**
 * The items are divided into shares. Each invocation tests one ray against one share and records its nearest hit, and
 * later dispatches keep the nearest of those. `allRays` has the count of the call.
 */
function plan(
  context: Context,
  { kernel }: Cast,
  allRays: BufferArgument,
  items: BufferArgument,
  hits: readonly BufferStream[],
  limit?: BufferStream,
): Launch[] {
  const { workgroupSize } = context.tuning;
  // Rays and items may share a binding, so each gets half of one.
  const half = context.limits.bindingWords / 2;
  const launches: Launch[] = [];
  for (const [first, count] of rangesOf(
    allRays.count,
    Math.min(MOST_RAYS, elementsIn(half, [allRays, ...hits])),
  )) {
    const rays = rangeOfArgument(allRays, first, count);
    const batch = (invocationsEach: number): Omit<Launch, 'kernel' | 'streams' | 'params' | 'textures'> => ({
      first,
      count,
      limit,
      invocationsEach,
      workgroups: Math.ceil((count * invocationsEach) / workgroupSize),
    });
    const wanted = Math.min(
      Math.ceil(INVOCATIONS / count),
      Math.ceil(items.count / SHORTEST_RUN),
      Math.floor(half / count),
    );
    const spread = Math.max(1, Math.min(wanted, Math.floor(workgroupSize / count)));
    let shares = spread * Math.floor(wanted / spread);
    const [nearest] = context.scratch('nearest', [[_Nearest, count * shares]]);
    const step = Math.min(elementsIn(half, [items]), shares * LONGEST_RUN, PAIRS_PER_DISPATCH / count);
    for (const [firstItem, taken] of rangesOf(items.count, step)) {
      const params = { shares, spread, run: Math.ceil(taken / shares), firstItem, items: taken };
      const streams = { rays, items: rangeOfArgument(items, firstItem, taken), nearest };
      launches.push(launch({ ...batch(shares), kernel, params, streams }));
    }
    if (shares > MOST_MERGED) {
      const kept = Math.ceil(Math.sqrt(shares));
      launches.push(
        launch({
          ...batch(kept),
          kernel: raycastFold,
          params: { shares, kept },
          streams: { nearest },
        }),
      );
      shares = kept;
    }
    const [index, t] = hits.map((stream) => rangeOf(stream, first, count));
    launches.push(
      launch({ ...batch(1), kernel: raycastFinish, params: { shares }, streams: { nearest, index, t } }),
    );
  }
  return launches;
}

function* work<Out>(context: Context, cast: Cast, call: ArrayCall<Out>): Work<Out> {
  const [rays, items, hits] = readRaycast(call);
  // A piece is some rays against some items, and each gets half of its words.
  const half = PIECE_WORDS / 2;
  const step = Math.min(
    half / packingOf(items.type).width,
    Math.max(FIRST_PIECE, PAIRS_IN_FIRST_PIECE / rays.count),
  );
  const least = Math.min(FIRST_PIECE, PAIRS_IN_FIRST_PIECE / Math.min(step, items.count));
  const sizer = new PieceSizer(least, half / packingOf(rays.type).width);
  for (const [firstItem, taken] of rangesOf(items.count, step)) {
    const some = pieceOf(items, firstItem, taken);
    for (const [first, count] of sizer.pieces(rays.count)) {
      const [index, t] = yield {
        inputs: [pieceOf(rays, first, count), some],
        outputs: [
          [u32, count],
          [f32, count],
        ],
        plan: (inputs, outputs) => plan(context, cast, inputOf(inputs[0]), inputOf(inputs[1]), outputs),
        progress: (firstItem * rays.count + (first + count) * taken) / (rays.count * items.count),
      };
      for (let i = 0; i < count; i++) offerHit(hits, first + i, firstItem + index[i], t[i]);
    }
  }
  return call.out;
}

const onArrays =
  <Items>(cast: Cast) =>
  (context: Context) =>
  async <Out extends SomeOf<HitsOutput> | undefined = undefined>(
    rays: ArrayInput<Float32Array, ReadonlyRay>,
    items: Items,
    out?: Out,
    options?: JobOptions,
  ): Promise<OutOr<Out, Hits>> => {
    const call = new ArrayCall('gpu', cast.kind, [rays, items], out);
    return drive(context, call, work(context, cast, call), options) as never;
  };

const onBuffers =
  <Items>(cast: Cast) =>
  (context: Context) =>
  (
    encoder: GPUCommandEncoder,
    rays: BufferInput<ReadonlyRay>,
    items: Items,
    out: BufferRef | SomeOf<{ readonly index: BufferRef; readonly t: BufferRef }>,
    options?: CountOptions,
  ): void => {
    const call = new BufferCall(cast.kind, options);
    const given = call.input(0, rays);
    const used = rangeOfArgument(given, 0, call.countOf(given));
    const targets = call.input(1, items, false);
    const hits = call.outputs(out, used.count);
    checkSeparate(call.reads(used, targets), hits, used.count);
    record(context, encoder, call.name, () => plan(context, cast, used, targets, hits, call.limit));
  };

/**
 * Ray casts against axis-aligned bounding boxes. It finds the nearest box (6 floats each) along each ray (8 floats
 * each). A miss has index `NO_HIT` and `t = F32_MAX`, and a tie takes the lower index.
 */
export const raycastAabbs = onArrays<ArrayInput<Float32Array, ReadonlyAabb>>(BOXES);
/**
 * Ray casts against spheres. It finds the nearest sphere (4 floats each) along each ray (8 floats each). A miss has
 * index `NO_HIT` and `t = F32_MAX`, and a tie takes the lower index.
 */
export const raycastSpheres = onArrays<ArrayInput<Float32Array>>(SPHERES);
/**
 * Ray casts against two-sided triangles: 9 floats each, or a mesh of `{ positions, indices }`. It finds the nearest
 * along each ray, and is watertight, so no ray slips between two that share an edge. For a large mesh, use
 * `createBvhCaster`.
 */
export const raycastTriangles = onArrays<ArrayInput<Float32Array> | IndexedTriangles<Float32Array>>(
  TRIANGLES,
);
/**
 * Ray casts against axis-aligned bounding boxes. It writes the nearest box (6 floats each) along each ray (8 floats
 * each), or `NO_HIT`. The options count rays, and one buffer for `out` takes pairs of an index and a `t`.
 */
export const encodeRaycastAabbs = onBuffers<BufferInput<ReadonlyAabb>>(BOXES);
/**
 * Ray casts against spheres. It writes the nearest sphere (4 floats each) along each ray (8 floats each), or
 * `NO_HIT`. The options count rays.
 */
export const encodeRaycastSpheres = onBuffers<BufferInput>(SPHERES);
/**
 * Ray casts against triangles: 9 floats each, or positions and u32 indices. It writes the nearest along each ray (8
 * floats each), or `NO_HIT`. The options count rays.
 */
export const encodeRaycastTriangles = onBuffers<
  BufferInput | { readonly positions: BufferRef; readonly indices?: BufferRef | null }
>(TRIANGLES);
