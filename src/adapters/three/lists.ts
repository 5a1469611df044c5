// Culls one mesh's instances on the GPU, and makes the inputs of its draws. The kernels are in instanced.wgsl.

import { type BufferStream, type BufferView, packedStream } from '../../compute/buffers.ts';
import { Context } from '../../compute/context.ts';
import { COPY_DST, COPY_SRC, STORAGE } from '../../compute/flags.ts';
import { instancedBounds, instancedDraw, instancedGather } from '../../compute/kernels.generated.ts';
import { type Launch, launch } from '../../compute/launch.ts';
import { readWords } from '../../compute/read-words.ts';
import { record } from '../../compute/record.ts';
import { mat4x4f, u32, vec3f } from '../../layout/primitives.ts';
import type { ReadonlySphere } from '../../math/index.ts';
import {
  createScene,
  createSceneCuller,
  type SceneCuller,
  type SceneOutput,
  type SceneView,
} from '../../structures/scene/gpu/index.ts';
import type { DepthPyramid } from '../../structures/scene/occlusion/gpu/index.ts';
import { type InstanceDraw, type InstanceMatrices, NAME } from './draw.ts';
import { allowsOcclusion } from './obstacles.ts';
import { type Occlusion, type Phase, PHASES, RenderMemory } from './render-memory.ts';

/** What a render sees, and what places the instances besides their own matrices. */
export interface RenderState {
  readonly view: SceneView;
  readonly world: readonly number[];
  readonly bounds: ReadonlySphere;
  readonly displacement: number;
  /** From `createCounts`. It gets the number drawn at each level. */
  readonly counts: GPUBuffer;
  /** It is there if hidden instances are to be dropped. */
  readonly occlusion?: Occlusion;
}

export interface LevelDraw {
  readonly draw: InstanceDraw;
  readonly level: number;
}

type DrawBuffers = Parameters<InstanceDraw['record']>;

const wordsOf = (buffer: GPUBuffer): BufferStream => packedStream(u32, buffer, 0, buffer.size / 4);

function bufferViewOf({ memory, start, stride, count }: BufferStream): BufferView {
  return { buffer: memory as GPUBuffer, offset: 4 * start, size: 4 * stride * count };
}

export class InstanceLists {
  readonly capacity: number;
  private readonly context: Context;
  private readonly culler: SceneCuller;
  private readonly levelCount: number;
  /** For each nesting of renders. */
  private readonly memories: RenderMemory[] = [];
  /** All that the spheres in the culler were made from. */
  private boundsSources: readonly unknown[] = [];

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

  /** Records each draw for the visible instances at its level. */
  record(draws: readonly LevelDraw[], state: RenderState): void {
    if (draws.length === 0) return;
    const { device } = this.context;
    const { draw: first } = draws[0];
    const memory = (this.memories[first.nesting] ??= new RenderMemory(device));
    const encoder = device.createCommandEncoder({ label: `twinmath ${NAME}` });
    if (memory.beginIfNew(first.render)) {
      encoder.clearBuffer(state.counts);
      this.updateBounds(encoder, memory, first.matrices, Math.min(first.instanceCount, this.capacity), state);
    }
    const { occlusion } = state;
    const occluders =
      occlusion && draws.every(({ draw }) => allowsOcclusion(draw.material) && draw.depthTexture())
        ? memory.pyramidOf(occlusion)
        : undefined;
    const prepareAll = (on: GPUCommandEncoder, phase: Phase): DrawBuffers[] =>
      draws.map((each) => this.prepare(on, phase, each, state, occluders));
    const recordAll = (buffers: DrawBuffers[]): void =>
      draws.forEach(({ draw }, i) => draw.record(...buffers[i]));

    const early = prepareAll(encoder, occluders ? 'early' : 'whole');
    device.queue.submit([encoder.finish()]);
    recordAll(early);
    if (!occluders) return;
    // Every instance is tested against the depth that the pass has so far, to find those that the early phase missed.
    const late = first.interrupt(() => {
      if (!memory.gathered.late) occluders.build(first.render, first.depthTexture()!);
      return prepareAll(first.render, 'late');
    });
    recordAll(late);
  }

  /** A buffer for `RenderState.counts`. Nothing but the garbage collector frees it. */
  createCounts(): GPUBuffer {
    const size = 4 * PHASES.length * this.levelCount;
    return this.context.device.createBuffer({
      label: `twinmath ${NAME} counts`,
      size,
      usage: STORAGE | COPY_SRC | COPY_DST,
    });
  }

  async readCounts(counts: GPUBuffer): Promise<number[]> {
    const words = await readWords(this.context, 'readCounts', counts, counts.size / 4);
    return Array.from({ length: this.levelCount }, (_, level) => {
      // A mesh with several materials may have been drawn in both ways.
      const [whole, early, late] = words.subarray(PHASES.length * level);
      return Math.max(whole, early + late);
    });
  }

  destroy(): void {
    for (const memory of Object.values(this.memories)) memory.destroy();
    this.culler.destroy();
    this.context.destroy();
  }

  /** Makes a draw's inputs and arguments. The first draw of a render's phase culls for all of them. */
  private prepare(
    encoder: GPUCommandEncoder,
    phase: Phase,
    { draw, level }: LevelDraw,
    state: RenderState,
    occluders: DepthPyramid | undefined,
  ): DrawBuffers {
    const { context, culler } = this;
    const memory = this.memories[draw.nesting];
    const used = Math.min(draw.instanceCount, this.capacity);
    const { lists, draws } = (memory.outputs[phase] ??= this.createOutput());
    if (!memory.gathered[phase]) {
      memory.gathered[phase] = [];
      const occlusion = phase === 'whole' ? {} : { phase, occluders };
      culler.cull(encoder, [{ ...state.view, ...occlusion }], { lists, draws });
    }

    const { listOffset, drawOffset } = culler.locate(0, level);
    const listed = packedStream(u32, draws, drawOffset / 4 + 1, 1);
    const list = packedStream(u32, lists, listOffset / 4, this.capacity);
    const launches: Launch[] = [];
    const gathered = (memory.gathered[phase][level] ??= new Map<GPUBuffer | 'ids', GPUBuffer>());
    const inputs = draw.inputs.map((input) => {
      const key = input === 'ids' ? input : input.buffer;
      let buffer = gathered.get(key);
      if (buffer) return buffer;
      gathered.set(
        key,
        (buffer = memory.takeBuffer(4 * this.capacity * (input === 'ids' ? 1 : input.width))),
      );
      // three.js binds a vertex buffer from its start, so even the list must be copied.
      if (input === 'ids') encoder.copyBufferToBuffer(lists, listOffset, buffer, 0, 4 * used);
      else {
        const streams = { list, original: wordsOf(input.buffer), gathered: wordsOf(buffer) };
        const params = { width: input.width, used };
        launches.push(launch({ kernel: instancedGather, count: used, limit: listed, params, streams }));
      }
      return buffer;
    });

    const drawArguments = memory.takeBuffer(20);
    const drawn = packedStream(u32, state.counts, PHASES.length * level + PHASES.indexOf(phase), 1);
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
  private updateBounds(
    encoder: GPUCommandEncoder,
    memory: RenderMemory,
    { data, version }: InstanceMatrices,
    count: number,
    { world, bounds, displacement }: RenderState,
  ): void {
    const { context } = this;
    const sources = [data, version ?? NaN, count, displacement, ...bounds, ...world];
    if (sources.every((source, i) => source === this.boundsSources[i])) return;
    this.boundsSources = sources;
    const buffer = 'mapAsync' in data ? data : memory.takeBuffer(64 * count);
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
    const placements = { positions: bufferViewOf(positions), scales: bufferViewOf(scales) };
    this.culler.place(encoder, bufferViewOf(ids), placements, { origin: [world[12], world[13], world[14]] });
  }

  private createOutput(): SceneOutput {
    const create = ({ label, size, usage }: GPUBufferDescriptor): GPUBuffer =>
      this.context.createBuffer(label!, size, usage);
    const { lists, draws } = this.culler.outputDescriptors();
    return { lists: create(lists), draws: create(draws) };
  }
}
