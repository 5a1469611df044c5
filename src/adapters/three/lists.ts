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

export const NAME = 'cullInstancedMesh';

/** A vertex buffer that has `width` words for each instance, or the instances' own indices. */
export type InstanceInput = { readonly buffer: GPUBuffer; readonly width: number } | 'ids';

export interface InstanceMatrices {
  readonly data: GPUBuffer | Float32Array<ArrayBuffer>;
  /** It changes whenever the data do. Without it, they may change at any time. */
  readonly version?: number;
}

/** A draw of all of a mesh's instances, which three.js is about to record. */
export interface InstanceDraw {
  /** The encoder of the render. It is submitted when the render ends, so after any that we submit now. */
  readonly render: GPUCommandEncoder;
  /** How many renders this one is nested in, as that of a shadow map is in the one that needs it. */
  readonly depth: number;
  readonly instanceCount: number;
  readonly vertexCount: number;
  readonly firstVertex: number;
  readonly matrices: InstanceMatrices;
  readonly inputs: readonly InstanceInput[];
  /** Records it as an indirect draw, with these buffers in place of its inputs. */
  record(inputs: readonly GPUBuffer[], drawArguments: GPUBuffer): void;
}

/** What a render sees, and what places the instances besides their own matrices. */
export interface Setting {
  readonly view: SceneView;
  readonly world: readonly number[];
  readonly bounds: ReadonlySphere;
  readonly displacement: number;
  /** It gets the number drawn at each level. */
  readonly counts: GPUBuffer;
}

/** The memory of the renders at one depth. Each is submitted before the next begins, so they can all use the same. */
interface Slot {
  readonly output: SceneOutput;
  readonly pool: GPUBuffer[];
  taken: number;
  render?: GPUCommandEncoder;
  /** For each level, the inputs that this render has gathered already. */
  gathered: Map<GPUBuffer | 'ids', GPUBuffer>[];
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

  /** Records the draw for the visible instances at that level. The first draw of a render culls for all of them. */
  draw(draw: InstanceDraw, level: number, setting: Setting): void {
    const { context, culler } = this;
    const { device } = context;
    const slot = (this.slots[draw.depth] ??= this.createSlot());
    const used = Math.min(draw.instanceCount, this.capacity);
    const encoder = device.createCommandEncoder({ label: `twinmath ${NAME}` });
    if (slot.render !== draw.render) {
      slot.render = draw.render;
      slot.taken = 0;
      slot.gathered = [];
      this.place(encoder, slot, draw.matrices, used, setting);
      culler.cull(encoder, [setting.view], slot.output);
    }

    const { lists, draws } = slot.output;
    const { listOffset, drawOffset } = culler.locate(0, level);
    const listed = packedStream(u32, draws, drawOffset / 4 + 1, 1);
    const list = packedStream(u32, lists, listOffset / 4, this.capacity);
    const launches: Launch[] = [];
    const gathered = (slot.gathered[level] ??= new Map<GPUBuffer | 'ids', GPUBuffer>());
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
    const drawn = packedStream(u32, setting.counts, level, 1);
    launches.push(
      launch({
        kernel: instancedDraw,
        count: 1,
        params: { vertexCount: draw.vertexCount, firstVertex: draw.firstVertex, used },
        streams: { listed, list, arguments: wordsOf(drawArguments), drawn },
      }),
    );
    record(context, encoder, NAME, () => launches);
    device.queue.submit([encoder.finish()]);
    draw.record(inputs, drawArguments);
  }

  readCounts(counts: GPUBuffer): Promise<number[]> {
    const { levelCount } = this;
    const piece: Piece = {
      inputs: [],
      outputs: [[u32, levelCount]],
      plan(_, [{ memory }], encoder) {
        encoder.copyBufferToBuffer(counts, 0, memory as GPUBuffer, 0, 4 * levelCount);
        return [];
      },
    };
    return roundTrip(this.context, 'readCounts', piece, ([words]) => [...words.subarray(0, levelCount)]);
  }

  destroy(): void {
    for (const { pool } of Object.values(this.slots)) for (const buffer of pool) buffer.destroy();
    this.culler.destroy();
    this.context.destroy();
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

  private createSlot(): Slot {
    const create = ({ label, size, usage }: GPUBufferDescriptor): GPUBuffer =>
      this.context.createBuffer(label!, size, usage);
    const { lists, draws } = this.culler.outputDescriptors();
    return { output: { lists: create(lists), draws: create(draws) }, pool: [], taken: 0, gathered: [] };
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
