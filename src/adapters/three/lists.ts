// Culls one mesh's instances on the GPU, and makes the inputs of its draws. The kernels are in instanced.wgsl.

import { type BufferStream, type BufferView, packedStream } from '../../compute/buffers.ts';
import { Context } from '../../compute/context.ts';
import { type Piece, roundTrip } from '../../compute/drive.ts';
import { COPY_DST, COPY_SRC, INDIRECT, STORAGE, VERTEX } from '../../compute/flags.ts';
import { instancedBounds, instancedDraw, instancedGather } from '../../compute/kernels.generated.ts';
import { type Launch, launch } from '../../compute/launch.ts';
import { record } from '../../compute/record.ts';
import { mat4x4f, u32, vec3f } from '../../layout/primitives.ts';
import type { ReadonlySphere } from '../../math/index.ts';
import {
  createScene,
  createSceneCuller,
  type SceneCuller,
  type SceneOutput,
  type SceneView,
} from '../../operations/scene/gpu.ts';
import { createDepthPyramid, type DepthPyramid } from '../../operations/occlusion/gpu.ts';
import { type InstanceDraw, type InstanceMatrices, NAME } from './draw.ts';
import { allowsOcclusion } from './obstacles.ts';

/** What a render sees, and what places the instances besides their own matrices. */
export interface Setting {
  readonly view: SceneView;
  readonly world: readonly number[];
  readonly bounds: ReadonlySphere;
  readonly displacement: number;
  /** From `createCounts`. It gets the number drawn at each level. */
  readonly counts: GPUBuffer;
  /** If hidden instances are to be dropped: whose history to use, and which way depth runs. */
  readonly occlusion?: { readonly camera: object; readonly depth: DepthPyramid['depth'] };
  /** The draws that have had their early phase, for `finish`. */
  readonly unfinished: [draw: InstanceDraw, level: number][];
}

/** A draw has either the whole frustum, or the two phases of occlusion culling. */
const PHASES = ['whole', 'early', 'late'] as const;
type Phase = (typeof PHASES)[number];

/** The cameras whose history a slot keeps. One more only draws its whole frustum for a frame or two. */
const MOST_PYRAMIDS = 4;

/** The memory of the renders at one nesting. Each is submitted before the next begins, so they can all use the same. */
interface Slot {
  readonly outputs: Partial<Record<Phase, SceneOutput>>;
  /** By camera, from the one that was used longest ago. */
  readonly pyramids: Map<object, DepthPyramid>;
  readonly pool: GPUBuffer[];
  taken: number;
  render?: GPUCommandEncoder;
  /** For each phase that this render has culled, and each level, the inputs that it has gathered already. */
  gathered: Partial<Record<Phase, Map<GPUBuffer | 'ids', GPUBuffer>[]>>;
}

const wordsOf = (buffer: GPUBuffer): BufferStream => packedStream(u32, buffer, 0, buffer.size / 4);

function viewOf({ memory, start, stride, count }: BufferStream): BufferView {
  return { buffer: memory as GPUBuffer, offset: 4 * start, size: 4 * stride * count };
}

export class InstanceLists {
  readonly capacity: number;
  private readonly context: Context;
  private readonly culler: SceneCuller;
  private readonly levelCount: number;
  private readonly slots: Slot[] = [];
  /** All that the spheres in the culler were made from. */
  private placed: readonly unknown[] = [];

  constructor(device: GPUDevice, capacity: number, minSizes: readonly number[]) {
    // A placement cannot hold a shear. So the scene holds only unit spheres, each placed around an instance.
    const scene = createScene([
      { bounds: [0, 0, 0, 1], capacity, levels: minSizes.map((minSize) => ({ minSize, indexCount: 1 })) },
    ]);
    scene.addMany(0, { positions: new Float32Array(3 * capacity) });
    this.culler = createSceneCuller(device, scene);
    this.context = new Context(NAME, device);
    this.capacity = capacity;
    this.levelCount = minSizes.length;
  }

  /** Records the draw for the visible instances at that level, or its early phase. Call `finish` afterwards. */
  draw(draw: InstanceDraw, level: number, setting: Setting): void {
    const { device } = this.context;
    const slot = (this.slots[draw.nesting] ??= {
      outputs: {},
      pyramids: new Map(),
      pool: [],
      taken: 0,
      gathered: {},
    });
    const encoder = device.createCommandEncoder({ label: `twinmath ${NAME}` });
    if (slot.render !== draw.render) {
      slot.render = draw.render;
      slot.taken = 0;
      slot.gathered = {};
      encoder.clearBuffer(setting.counts);
      this.place(encoder, slot, draw.matrices, Math.min(draw.instanceCount, this.capacity), setting);
    }
    const phase =
      setting.occlusion && allowsOcclusion(draw.material) && draw.depthTexture() ? 'early' : 'whole';
    const buffers = this.prepare(encoder, phase, draw, level, setting);
    device.queue.submit([encoder.finish()]);
    draw.record(...buffers);
    if (phase === 'early') setting.unfinished.push([draw, level]);
  }

  /** Tests every instance against the depth that the pass has so far, and draws those that the early phase missed. */
  finish(setting: Setting): void {
    const { unfinished } = setting;
    if (unfinished.length === 0) return;
    const [[first]] = unfinished;
    const slot = this.slots[first.nesting];
    const buffers = first.interrupt(() => {
      if (!slot.gathered.late) this.pyramidOf(slot, setting).build(first.render, first.depthTexture()!);
      return unfinished.map(([draw, level]) => this.prepare(first.render, 'late', draw, level, setting));
    });
    unfinished.forEach(([draw], i) => draw.record(...buffers[i]));
  }

  /** A buffer for `Setting.counts`. Nothing but the garbage collector frees it. */
  createCounts(): GPUBuffer {
    const size = 4 * PHASES.length * this.levelCount;
    return this.context.device.createBuffer({
      label: `twinmath ${NAME} counts`,
      size,
      usage: STORAGE | COPY_SRC | COPY_DST,
    });
  }

  readCounts(counts: GPUBuffer): Promise<number[]> {
    const piece: Piece = {
      inputs: [],
      outputs: [[u32, counts.size / 4]],
      plan(_, [{ memory }], encoder) {
        encoder.copyBufferToBuffer(counts, 0, memory as GPUBuffer, 0, counts.size);
        return [];
      },
    };
    return roundTrip(this.context, 'readCounts', piece, ([words]) =>
      Array.from({ length: this.levelCount }, (_, level) => {
        // A mesh with several materials may have been drawn in both ways.
        const [whole, early, late] = words.subarray(PHASES.length * level);
        return Math.max(whole, early + late);
      }),
    );
  }

  destroy(): void {
    for (const { pool, pyramids } of Object.values(this.slots))
      for (const made of [...pool, ...pyramids.values()]) made.destroy();
    this.culler.destroy();
    this.context.destroy();
  }

  /** Makes a draw's inputs and arguments. The first draw of a render's phase culls for all of them. */
  private prepare(
    encoder: GPUCommandEncoder,
    phase: Phase,
    draw: InstanceDraw,
    level: number,
    setting: Setting,
  ): Parameters<InstanceDraw['record']> {
    const { context, culler } = this;
    const slot = this.slots[draw.nesting];
    const used = Math.min(draw.instanceCount, this.capacity);
    const { lists, draws } = (slot.outputs[phase] ??= this.createOutput());
    if (!slot.gathered[phase]) {
      slot.gathered[phase] = [];
      const occlusion = phase === 'whole' ? {} : { phase, occluders: this.pyramidOf(slot, setting) };
      culler.cull(encoder, [{ ...setting.view, ...occlusion }], { lists, draws });
    }

    const { listOffset, drawOffset } = culler.locate(0, level);
    const listed = packedStream(u32, draws, drawOffset / 4 + 1, 1);
    const list = packedStream(u32, lists, listOffset / 4, this.capacity);
    const launches: Launch[] = [];
    const gathered = (slot.gathered[phase][level] ??= new Map<GPUBuffer | 'ids', GPUBuffer>());
    const inputs = draw.inputs.map((input) => {
      const key = input === 'ids' ? input : input.buffer;
      let buffer = gathered.get(key);
      if (buffer) return buffer;
      gathered.set(key, (buffer = this.take(slot, 4 * this.capacity * (input === 'ids' ? 1 : input.width))));
      // three.js binds a vertex buffer from its start, so even the list must be copied.
      if (input === 'ids') encoder.copyBufferToBuffer(lists, listOffset, buffer, 0, 4 * used);
      else {
        const streams = { list, original: wordsOf(input.buffer), gathered: wordsOf(buffer) };
        const params = { width: input.width, used };
        launches.push(launch({ kernel: instancedGather, count: used, limit: listed, params, streams }));
      }
      return buffer;
    });

    const drawArguments = this.take(slot, 20);
    const drawn = packedStream(u32, setting.counts, PHASES.length * level + PHASES.indexOf(phase), 1);
    launches.push(
      launch({
        kernel: instancedDraw,
        count: 1,
        params: { vertexCount: draw.vertexCount, firstVertex: draw.firstVertex, used },
        streams: { listed, list, arguments: wordsOf(drawArguments), drawn },
      }),
    );
    record(context, encoder, NAME, () => launches);
    return [inputs, drawArguments];
  }

  /** Puts a sphere around each instance, unless nothing has changed since the last time. */
  private place(
    encoder: GPUCommandEncoder,
    slot: Slot,
    { data, version }: InstanceMatrices,
    count: number,
    { world, bounds, displacement }: Setting,
  ): void {
    const { context } = this;
    const sources = [data, version ?? NaN, count, displacement, ...bounds, ...world];
    if (sources.every((source, i) => source === this.placed[i])) return;
    this.placed = sources;
    const buffer = 'mapAsync' in data ? data : this.take(slot, 64 * count);
    if (!('mapAsync' in data)) context.device.queue.writeBuffer(buffer, 0, data, 0, 16 * count);
    const [ids, positions, scales] = context.scratch(NAME, [
      [u32, count],
      [vec3f, count],
      [vec3f, count],
    ]);
    const streams = { matrices: packedStream(mat4x4f, buffer, 0, count), ids, positions, scales };
    record(context, encoder, NAME, () => [
      launch({ kernel: instancedBounds, count, params: { world, bounds, displacement }, streams }),
    ]);
    const placements = { positions: viewOf(positions), scales: viewOf(scales) };
    this.culler.place(encoder, viewOf(ids), placements, { origin: [world[12], world[13], world[14]] });
  }

  private createOutput(): SceneOutput {
    const create = ({ label, size, usage }: GPUBufferDescriptor): GPUBuffer =>
      this.context.createBuffer(label!, size, usage);
    const { lists, draws } = this.culler.outputDescriptors();
    return { lists: create(lists), draws: create(draws) };
  }

  private pyramidOf({ pyramids }: Slot, { occlusion }: Setting): DepthPyramid {
    const { camera, depth } = occlusion!;
    const pyramid = pyramids.get(camera) ?? createDepthPyramid(this.context.device, { depth });
    pyramids.delete(camera);
    if (pyramids.size === MOST_PYRAMIDS) {
      const [[oldest, dropped]] = pyramids;
      pyramids.delete(oldest);
      dropped.destroy();
    }
    pyramids.set(camera, pyramid);
    return pyramid;
  }

  /** A buffer of at least that size, for the rest of the render. Renders ask in the same order, so few are made. */
  private take(slot: Slot, size: number): GPUBuffer {
    const { pool } = slot;
    const at = slot.taken++;
    if (pool[at]?.size >= size) return pool[at];
    pool[at]?.destroy();
    const usage = STORAGE | VERTEX | INDIRECT | COPY_SRC | COPY_DST;
    return (pool[at] = this.context.device.createBuffer({ label: `twinmath ${NAME}`, size, usage }));
  }
}
