// The nearest item along each ray. The kernels are in shaders/operations/raycast.wgsl.

import { Job, type JobOptions } from '../../arrays/job.ts';
import { typeName } from '../../layout/types.ts';
import { clearHits, HIT, offerHit, RAY, type RaycastKind, readRaycastCall } from './description.ts';
import { checkRoom, checkSeparate, type Strided } from '../../arrays/strides.ts';
import { u32 } from '../../layout/primitives.ts';
import {
  _distanceToAabb,
  _distanceToSphere,
  _distanceToTriangle,
  _outlineAabb,
  _outlineSphere,
  _outlineTriangle,
  _raycastFinish,
  _raycastFold,
  _raycastSlice,
} from '../../wgsl/declarations.generated.ts';
import type { Snippet } from '../../wgsl/snippet.ts';
import { ALIGNMENT_WORDS } from '../../compute/bindings.ts';
import {
  bufferInput,
  bufferOrConstant,
  bufferOutputs,
  type BufferStream,
  type CountOptions,
  type InputStream,
  packedStream,
  readCount,
  slice,
} from '../../compute/buffers.ts';
import type { Context } from '../../compute/context.ts';
import type { Kernel } from '../../compute/kernel.ts';
import { type Launch, record } from '../../compute/launch.ts';
import { FIRST_PIECE, Pace } from '../../compute/pace.ts';
import { roundTrip, uploadRanges, WINDOW_WORDS } from '../../compute/transfer.ts';

const TESTS: Readonly<Record<RaycastKind['name'], readonly [outline: Snippet, distance: Snippet]>> = {
  raycastAabbs: [_outlineAabb, _distanceToAabb],
  raycastSpheres: [_outlineSphere, _distanceToSphere],
  raycastTriangles: [_outlineTriangle, _distanceToTriangle],
};

/** Enough invocations to fill a large GPU. Items are dealt into slices until there are this many. */
const INVOCATIONS = 1 << 16;
const MOST_RAYS = 1 << 18;
/** Items for one invocation in one dispatch. Lavapipe cuts it off after 65,535 turns of all its loops. */
const SHORTEST_RUN = 64;
const LONGEST_RUN = 4096;
/** Pairs of a ray and an item. */
const PAIRS_PER_DISPATCH = 2 ** 28;
const PAIRS_IN_FIRST_PIECE = 2 ** 22;
/** Up to this many slices are merged in one step. */
const MOST_MERGED = 64;

export class Raycaster {
  private readonly context: Context;
  private readonly kind: RaycastKind;
  private readonly cast: Kernel;
  private readonly fold: Kernel;
  private readonly finish: Kernel;

  constructor(context: Context, workgroupSize: number, kind: RaycastKind) {
    this.context = context;
    this.kind = kind;
    const [outline, distance] = TESTS[kind.name];
    const item = typeName(kind.item);
    const code = `fn _outlineOf(origin: vec3f, item: ${item}) -> _Outline { return ${outline.name}(origin, item); }
fn _distanceTo(ray: Ray, item: ${item}) -> f32 { return ${distance.name}(ray, item); }`;
    const shared = { label: kind.name, workgroupSize, elementsPerWorkgroup: workgroupSize };
    this.cast = {
      ...shared,
      entry: _raycastSlice,
      uses: [{ name: '_distanceTo', code, dependencies: [outline, distance] }],
      fields: { slices: u32, spread: u32, run: u32, firstItem: u32, items: u32 },
    };
    this.fold = { ...shared, entry: _raycastFold, fields: { slices: u32, kept: u32 } };
    this.finish = { ...shared, entry: _raycastFinish, fields: { slices: u32 } };
  }

  /** How many elements of the streams fit in half a binding, since rays and items may share one. */
  private fit(...streams: Strided[]): number {
    const room = this.context.limits.bindingWords / 2 - 4 * ALIGNMENT_WORDS;
    return Math.floor(room / streams.reduce((sum, { stride }) => sum + stride, 1));
  }

  /** The launches for the rays of `batch`, which have been sliced from all, as have their outputs. */
  private plan(
    batch: Pick<Launch, 'first' | 'count' | 'limit'>,
    rays: InputStream,
    items: BufferStream,
    hits: Launch['writes'],
  ): Launch[] {
    const { workgroupSize } = this.cast;
    const { count } = batch;
    const wanted = Math.min(Math.ceil(INVOCATIONS / count), Math.ceil(items.count / SHORTEST_RUN));
    const spread = Math.max(1, Math.min(wanted, Math.floor(workgroupSize / count)));
    let slices = spread * Math.floor(wanted / spread);
    const results = count * Math.max(1, slices);
    const nearest = packedStream(HIT, this.context.scratch('nearest', 8 * results), 0, results);

    const launches: Launch[] = [];
    const step = Math.min(this.fit(items), slices * LONGEST_RUN, Math.floor(PAIRS_PER_DISPATCH / count));
    for (let firstItem = 0; firstItem < items.count; firstItem += step) {
      const taken = Math.min(step, items.count - firstItem);
      launches.push({
        ...batch,
        kernel: this.cast,
        workgroups: Math.ceil(results / workgroupSize),
        params: { slices, spread, run: Math.ceil(taken / slices), firstItem, items: taken },
        reads: { rays, items: slice(items, firstItem, taken) },
        writes: { nearest },
      });
    }
    if (slices > MOST_MERGED) {
      const kept = Math.ceil(Math.sqrt(slices));
      const workgroups = Math.ceil((kept * count) / workgroupSize);
      const params = { slices, kept };
      launches.push({ ...batch, kernel: this.fold, workgroups, params, reads: {}, writes: { nearest } });
      slices = kept;
    }
    launches.push({ ...batch, kernel: this.finish, params: { slices }, reads: { nearest }, writes: hits });
    return launches;
  }

  private record(
    encoder: GPUCommandEncoder,
    rays: InputStream,
    total: number,
    items: BufferStream,
    [index, t]: readonly BufferStream[],
    limit?: BufferStream,
  ): void {
    const step = Math.min(MOST_RAYS, this.fit(rays, index, t));
    const launches: Launch[] = [];
    for (let first = 0; first < total; first += step) {
      const count = Math.min(step, total - first);
      const hits = { index: slice(index, first, count), t: slice(t, first, count) };
      launches.push(...this.plan({ first, count, limit }, slice(rays, first, count), items, hits));
    }
    record(this.context, encoder, this.kind.name, launches);
  }

  encode(
    encoder: GPUCommandEncoder,
    givenRays: unknown,
    givenItems: unknown,
    out: unknown,
    options: CountOptions = {},
  ): void {
    const { name, itemsName, item } = this.kind;
    const rays = bufferOrConstant(RAY, givenRays, `${name}: rays`);
    const items = bufferInput(item, givenItems, `${name}: ${itemsName}`);
    const { count = rays.count, limit } = readCount(name, [rays], options);
    checkRoom(rays, count);
    const outputs = bufferOutputs(HIT, out, `${name}: out`, count);
    checkSeparate([slice(rays, 0, count), items, ...(limit ? [limit] : [])], outputs, count);
    this.record(encoder, rays, count, items, outputs, limit);
  }

  async run(givenRays: unknown, givenItems: unknown, out: unknown, options?: JobOptions): Promise<unknown> {
    const { context, kind } = this;
    const call = readRaycastCall(kind, givenRays, givenItems, out);
    const { rays, items } = call;
    const job = new Job(kind.name, [rays, items, call.index, call.t], options);
    context.checkAlive(kind.name);
    clearHits(call);
    // A piece is some rays against some items, and each gets half of the window.
    const half = WINDOW_WORDS / 2 - ALIGNMENT_WORDS;
    const step = Math.floor(
      Math.min(half / items.width, Math.max(FIRST_PIECE, PAIRS_IN_FIRST_PIECE / rays.count)),
    );
    const pace = new Pace(
      Math.min(FIRST_PIECE, PAIRS_IN_FIRST_PIECE / Math.min(step, items.count)),
      half / rays.width,
    );
    for (let firstItem = 0; firstItem < items.count; firstItem += step) {
      const taken = Math.min(step, items.count - firstItem);
      for (const [first, count] of pace.pieces(rays.count)) {
        await roundTrip(
          context,
          kind.name,
          2 * count,
          (encoder, results) => {
            const uploaded = uploadRanges(context, [
              [rays, first, count],
              [items, firstItem, taken],
            ]);
            const outputs = [call.index, call.t].map(({ type }, i) =>
              packedStream(type, results, i * count, count),
            );
            this.record(encoder, uploaded[0], count, uploaded[1], outputs);
          },
          (results) => {
            const [index, t] = [new Uint32Array(results), new Float32Array(results, 4 * count)];
            for (let i = 0; i < count; i++) offerHit(call, first + i, firstItem + index[i], t[i]);
          },
          job,
        );
        job.report(firstItem * rays.count + (first + count) * taken, rays.count * items.count);
      }
    }
    return call.out;
  }
}
