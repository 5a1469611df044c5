// World matrices from local transforms. The kernels are in shaders/operations/hierarchy.wgsl.

import type { ArrayStream } from '../../arrays/streams.ts';
import { describe } from '../../core/describe.ts';
import { primitiveOf, type Schema } from '../../layout/types.ts';
import {
  type Forest,
  forestOf,
  type Hierarchy,
  type HierarchyCall,
  MATRIX,
  NO_PARENT,
  type Parents,
  readHierarchyCall,
  readLocals,
} from './description.ts';
import { Job, type JobOptions } from '../../arrays/job.ts';
import { checkSeparate } from '../../arrays/strides.ts';
import { u32 } from '../../layout/primitives.ts';
import { _hierarchyLocal, _hierarchyRound } from '../../wgsl/declarations.generated.ts';
import { ALIGNMENT_WORDS } from '../../compute/bindings.ts';
import {
  bufferOrConstant,
  bufferOutput,
  type BufferStream,
  type InputStream,
  packedStream,
  slice,
} from '../../compute/buffers.ts';
import type { Context } from '../../compute/context.ts';
import { COPY_DST, STORAGE } from '../../compute/flags.ts';
import type { Kernel } from '../../compute/kernel.ts';
import { type Launch, rangesOf, record } from '../../compute/launch.ts';
import { roundTrip, upload } from '../../compute/transfer.ts';

const NAME = 'composeHierarchy';
const LINK: Schema = primitiveOf('u32', 2);
const NODES_PER_PIECE = 1 << 16;

/** The listed elements of a stream, as a stream of their own. */
function pick(stream: ArrayStream, elements: Uint32Array): ArrayStream {
  const { data, offset, stride, width } = stream;
  if (stride === 0) return stream;
  const picked = new Float32Array(elements.length * width);
  for (let i = 0; i < elements.length; i++) {
    const from = offset + elements[i] * stride;
    for (let k = 0; k < width; k++) picked[i * width + k] = data[from + k];
  }
  return { ...stream, data: picked, offset: 0, stride: width, count: elements.length };
}

/**
 * Part of the forest's order as a forest of its own. A parent in an earlier part has its world matrix already,
 * and becomes an anchor: a root that is numbered after the part's nodes.
 */
function cut(
  { links, order, ranks }: Forest,
  first: number,
  count: number,
): { links: Uint32Array<ArrayBuffer>; depth: number; anchors: Uint32Array } {
  const own = new Uint32Array(2 * count);
  const anchors = new Uint32Array(count);
  let anchored = 0;
  let depth = 0;
  for (let i = 0; i < count; i++) {
    const parent = links[2 * order[first + i]];
    if (parent === NO_PARENT) continue;
    const inside = ranks[parent] - first;
    if (inside < 0 && (anchored === 0 || anchors[anchored - 1] !== parent)) anchors[anchored++] = parent;
    own[2 * i] = inside < 0 ? count + anchored - 1 : inside;
    own[2 * i + 1] = inside < 0 ? 1 : own[2 * inside + 1] + 1;
    depth = Math.max(depth, own[2 * i + 1]);
  }
  return { links: own, depth, anchors: anchors.subarray(0, anchored) };
}

export class Composer {
  private readonly context: Context;
  private readonly local: Kernel;
  private readonly round: Kernel;

  constructor(context: Context, workgroupSize: number) {
    this.context = context;
    const shared = { label: NAME, workgroupSize, elementsPerWorkgroup: workgroupSize };
    this.local = { ...shared, entry: _hierarchyLocal };
    this.round = { ...shared, entry: _hierarchyRound, fields: { bit: u32 } };
  }

  /** `worlds` may be longer than `links`, by matrices that are there already. */
  private record(
    encoder: GPUCommandEncoder,
    locals: readonly InputStream[],
    links: BufferStream,
    depth: number,
    worlds: BufferStream,
  ): void {
    const { context, local, round } = this;
    const above = packedStream(u32, context.scratch('hierarchy', 4 * worlds.count), 0, worlds.count);
    const launches = rangesOf(context, local, [...locals, worlds], links.count).map(
      ([first, count]): Launch => {
        const [rotations, translations, scales] = locals.map((stream) => slice(stream, first, count));
        return {
          kernel: local,
          first,
          count,
          reads: { rotations, translations, scales, links: slice(links, first, count) },
          writes: { worlds: slice(worlds, first, count), above: slice(above, first, count) },
        };
      },
    );
    for (let bit = 1; bit <= depth; bit *= 2) {
      for (const [first, count] of rangesOf(context, round, [], links.count))
        launches.push({
          kernel: round,
          first,
          count,
          params: { bit },
          reads: { links },
          writes: { worlds, above },
        });
    }
    record(context, encoder, NAME, launches);
  }

  /** The forest's links on the device, uploaded at their first use. */
  private linksOf(forest: Forest): BufferStream {
    const { context } = this;
    let buffer = context.copies.get(forest);
    if (!buffer) {
      buffer = context.createBuffer('hierarchy', forest.links.byteLength, STORAGE | COPY_DST);
      context.device.queue.writeBuffer(buffer, 0, forest.links);
      context.copies.set(forest, buffer);
    }
    return packedStream(LINK, buffer, 0, forest.count);
  }

  encode(
    encoder: GPUCommandEncoder,
    rotations: unknown,
    translations: unknown,
    scales: unknown,
    hierarchy: Hierarchy,
    out: unknown,
  ): void {
    const forest = forestOf(hierarchy);
    if (!forest) {
      throw new TypeError(
        `${NAME}: hierarchy is ${describe(hierarchy)}; it must come from createHierarchy, which checks the parents`,
      );
    }
    const { count, depth } = forest;
    const locals = readLocals([rotations, translations, scales], count, bufferOrConstant);
    const worlds = bufferOutput(MATRIX, out, `${NAME}: out`, count);
    const spare = this.context.limits.bindingWords - (worlds.start % ALIGNMENT_WORDS);
    const most = Math.floor(spare / worlds.stride);
    if (count > most)
      throw new RangeError(
        `${NAME}: there are ${count} nodes; one binding holds the matrices of at most ${most}`,
      );
    checkSeparate(locals, [worlds], count);
    this.context.checkAlive(NAME);
    if (count > 0) this.record(encoder, locals, this.linksOf(forest), depth, slice(worlds, 0, count));
  }

  private recordPiece(
    encoder: GPUCommandEncoder,
    call: HierarchyCall,
    first: number,
    nodes: Uint32Array,
    results: GPUBuffer,
  ): void {
    const { context } = this;
    const { queue } = context.device;
    const count = nodes.length;
    const { links, depth, anchors } = cut(call.forest, first, count);
    const linkBuffer = context.scratch('links', links.byteLength);
    const worlds = context.scratch('worlds', 2 * 64 * count);
    queue.writeBuffer(linkBuffer, 0, links);
    // Deno crashes on a write of no bytes.
    if (anchors.length > 0) queue.writeBuffer(worlds, 64 * count, pick(call.worlds, anchors).data);
    const picked = call.locals.map((stream) => pick(stream, nodes));
    this.record(
      encoder,
      upload(context, picked, 0, count),
      packedStream(LINK, linkBuffer, 0, count),
      depth,
      packedStream(MATRIX, worlds, 0, count + anchors.length),
    );
    encoder.copyBufferToBuffer(worlds, 0, results, 0, 64 * count);
  }

  async run(
    rotations: unknown,
    translations: unknown,
    scales: unknown,
    parents: Parents | Hierarchy,
    out: unknown,
    options?: JobOptions,
  ): Promise<unknown> {
    const call = readHierarchyCall([rotations, translations, scales], parents, out);
    const { order } = call.forest;
    const { data, offset, stride } = call.worlds;
    const job = new Job(NAME, [...call.locals, call.worlds], options);
    this.context.checkAlive(NAME);
    for (let first = 0; first < order.length; first += NODES_PER_PIECE) {
      const nodes = order.subarray(first, first + NODES_PER_PIECE);
      await roundTrip(
        this.context,
        NAME,
        16 * nodes.length,
        (encoder, results) => this.recordPiece(encoder, call, first, nodes, results),
        (results) => {
          const matrices = new Float32Array(results);
          for (let i = 0; i < nodes.length; i++) {
            const to = offset + nodes[i] * stride;
            for (let k = 0; k < 16; k++) data[to + k] = matrices[16 * i + k];
          }
        },
        job,
      );
      job.report(first + nodes.length, order.length);
    }
    return call.out;
  }
}
