// World matrices from local transforms. The kernels are in shaders/operations/hierarchy.wgsl.

import { ArrayCall } from '../../../arrays/call.ts';
import { inputOf } from '../../../arrays/forms.ts';
import type { JobOptions } from '../../../arrays/job.ts';
import { copyOf, pieceOf } from '../../../arrays/pieces.ts';
import { ownStream } from '../../../arrays/streams.ts';
import { rangeOf } from '../../../arrays/strides.ts';
import type { ArrayInput, ArrayOutput, OutOr } from '../../../arrays/types.ts';
import { ALIGNMENT_WORDS } from '../../../compute/bindings.ts';
import {
  type BufferArgument,
  BufferCall,
  type BufferInput,
  type BufferRef,
  type BufferStream,
  packedStream,
} from '../../../compute/buffers.ts';
import type { Context } from '../../../compute/context.ts';
import { drive, rangesOf, type Work } from '../../../compute/drive.ts';
import { COPY_DST, STORAGE } from '../../../compute/flags.ts';
import { hierarchyLocal, hierarchyRound } from '../../../compute/kernels.generated.ts';
import { type Launch, launch } from '../../../compute/launch.ts';
import { record } from '../../../compute/record.ts';
import { writeAll } from '../../../compute/write.ts';
import { describe } from '../../../core/describe.ts';
import { mat4x4f, u32, vec2u } from '../../../layout/primitives.ts';
import type { ReadonlyQuat, ReadonlyVec3 } from '../../../math/index.ts';
import { checkLocals, COMPOSE_HIERARCHY, readHierarchy } from '../description.ts';
import {
  depthAt,
  type Forest,
  forestOf,
  type Hierarchy,
  LINK_WORDS,
  NO_PARENT,
  parentAt,
  type Parents,
} from '../forest.ts';

export { createHierarchy, type Hierarchy, NO_PARENT, type Parents } from '../forest.ts';

const NODES_PER_PIECE = 1 << 16;
const MATRIX_WORDS = 16;

/**
 * Part of the forest's order as a forest of its own. A parent in an earlier part has its world matrix already,
 * and becomes an anchor: a root that is numbered after the part's nodes.
 */
function subforest(
  { parentsInOrder, ranks }: Forest,
  first: number,
  count: number,
): { links: Uint32Array<ArrayBuffer>; depth: number; anchors: Uint32Array } {
  const own = new Uint32Array(LINK_WORDS * count);
  const anchors = new Uint32Array(count);
  let anchored = 0;
  let depth = 0;
  for (let i = 0; i < count; i++) {
    const parent = parentsInOrder[first + i];
    if (parent === NO_PARENT) continue;
    const inside = ranks[parent] - first;
    if (inside < 0 && (anchored === 0 || anchors[anchored - 1] !== parent)) anchors[anchored++] = parent;
    own[parentAt(i)] = inside < 0 ? count + anchored - 1 : inside;
    own[depthAt(i)] = inside < 0 ? 1 : own[depthAt(inside)] + 1;
    depth = Math.max(depth, own[depthAt(i)]);
  }
  return { links: own, depth, anchors: anchors.subarray(0, anchored) };
}

/** `worlds` may be longer than `links`, by matrices that are there already. */
function plan(
  context: Context,
  [rotations, translations, scales]: readonly (BufferArgument | BufferStream)[],
  links: BufferStream,
  depth: number,
  worlds: BufferStream,
): Launch[] {
  const { count } = links;
  const [above] = context.scratch('hierarchy', [[u32, worlds.count]]);
  const launches = [
    launch({
      kernel: hierarchyLocal,
      count,
      streams: { rotations, translations, scales, links, worlds, above },
    }),
  ];
  for (let bit = 1; bit <= depth; bit *= 2)
    launches.push(
      launch({ kernel: hierarchyRound, count, params: { bit }, streams: { links, worlds, above } }),
    );
  return launches;
}

/** The forest's links on the device, uploaded at their first use. */
function linksOf({ device, memory }: Context, forest: Forest): BufferStream {
  let buffer = memory.copies.get(forest);
  if (!buffer) {
    buffer = memory.buffers.create('hierarchy', forest.links.byteLength, STORAGE | COPY_DST);
    writeAll(device, buffer, 0, forest.links);
    memory.copies.set(forest, buffer);
  }
  return packedStream(vec2u, buffer, 0, forest.count);
}

function* work<Out>(context: Context, call: ArrayCall<Out>, parents: Parents | Hierarchy): Work<Out> {
  const [forest, locals, worlds] = readHierarchy(call, parents);
  const { data, offset, stride } = worlds;
  const known = inputOf(worlds);
  for (const [first, count] of rangesOf(forest.count, NODES_PER_PIECE)) {
    const nodes = forest.order.subarray(first, first + count);
    const { links, depth, anchors } = subforest(forest, first, count);
    const [matrices] = yield {
      inputs: [
        { ...copyOf(known, anchors, anchors.length), stride: MATRIX_WORDS },
        ownStream(vec2u, links),
        ...locals.map((local) => (local.count === 1 ? pieceOf(local, 0, 1) : copyOf(local, nodes, count))),
      ],
      outputs: [[mat4x4f, count + anchors.length]],
      plan([anchored, linked, ...uploaded], [all], encoder) {
        const [from, to] = [anchored.memory, all.memory] as GPUBuffer[];
        encoder.copyBufferToBuffer(
          from,
          4 * anchored.start,
          to,
          4 * (all.start + MATRIX_WORDS * count),
          4 * MATRIX_WORDS * anchors.length,
        );
        return plan(context, uploaded, linked, depth, all);
      },
      progress: (first + count) / forest.count,
    };
    for (let i = 0; i < count; i++) {
      const to = offset + nodes[i] * stride;
      for (let k = 0; k < MATRIX_WORDS; k++) data[to + k] = matrices[MATRIX_WORDS * i + k];
    }
  }
  return call.out;
}

/**
 * Updates a transform hierarchy, or scene graph. It gives the world matrix (16 floats) of each node, from the local
 * rotations, translations and scales. Parents may come in any order; a cycle or an index out of range rejects.
 */
export const composeHierarchy =
  (context: Context) =>
  async <Out extends ArrayOutput<Float32Array> | undefined = undefined>(
    rotations: ArrayInput<Float32Array>,
    translations: ArrayInput<Float32Array>,
    scales: ArrayInput<Float32Array>,
    parents: Parents | Hierarchy,
    out?: Out,
    options?: JobOptions,
  ): Promise<OutOr<Out, Float32Array<ArrayBuffer>>> => {
    const call = new ArrayCall('gpu', COMPOSE_HIERARCHY, [rotations, translations, scales], out);
    return drive(context, call, work(context, call, parents), options) as never;
  };

/**
 * Updates a transform hierarchy, or scene graph, by writing each node's world matrix. The parents come from
 * `createHierarchy`, because a cycle in a buffer could not be reported. The other arguments are buffers, or one value
 * from the CPU that is used for all. The matrices must fit one binding, which at the default limit holds 2,097,152.
 */
export const encodeComposeHierarchy =
  (context: Context) =>
  (
    encoder: GPUCommandEncoder,
    rotations: BufferInput<ReadonlyQuat>,
    translations: BufferInput<ReadonlyVec3>,
    scales: BufferInput<ReadonlyVec3>,
    hierarchy: Hierarchy,
    out: BufferRef,
  ): void => {
    const call = new BufferCall(COMPOSE_HIERARCHY);
    const forest = forestOf(hierarchy);
    if (!forest)
      throw new TypeError(
        `${call.name}: hierarchy is ${describe(hierarchy)}; it must come from createHierarchy, which checks the parents`,
      );
    const { count, depth } = forest;
    const locals = [rotations, translations, scales].map((local, i) => call.input(i, local));
    const [worlds] = call.outputs(out, count);
    const most = Math.floor((context.limits.bindingWords - (worlds.start % ALIGNMENT_WORDS)) / worlds.stride);
    if (count > most)
      throw new RangeError(
        `${call.name}: there are ${count} nodes; one binding holds the matrices of at most ${most}`,
      );
    checkLocals(locals, worlds, count);
    record(context, encoder, call.name, () =>
      count > 0 ? plan(context, locals, linksOf(context, forest), depth, rangeOf(worlds, 0, count)) : [],
    );
  };
