// A caster's searches on arrays and on buffers. The kernels are in shaders/operations/bvh.wgsl.

import { checkInPlace } from '../../../arrays/forms.ts';
import type { JobOptions } from '../../../arrays/job.ts';
import { resultFields } from '../../../arrays/packing.ts';
import { pieceOf } from '../../../arrays/pieces.ts';
import { scatter } from '../../../arrays/streams.ts';
import { checkSeparate, rangeOf } from '../../../arrays/strides.ts';
import {
  type BufferArgument,
  BufferCall,
  type BufferStream,
  type CountOptions,
  packedStream,
} from '../../../compute/buffers.ts';
import type { Context } from '../../../compute/context.ts';
import { drive, PIECE_WORDS, type Work } from '../../../compute/drive.ts';
import type { Kernel } from '../../../compute/kernel.ts';
import {
  bvhCastRays,
  bvhCastRaysAny,
  bvhCastRaysForNormals,
  bvhFindClosest,
} from '../../../compute/kernels.generated.ts';
import { type Launch, rangeOfArgument } from '../../../compute/launch.ts';
import { PieceSizer } from '../../../compute/piece-sizer.ts';
import { record } from '../../../compute/record.ts';
import { vec4u } from '../../../layout/primitives.ts';
import type { TreeCopies } from './copies.ts';
import {
  describeAny,
  describeClosest,
  describeRaycast,
  forTree,
  type QueryCall,
  type QueryOperations,
  readQuery,
} from '../description.ts';
import {
  type BvhClosestOptions,
  type BvhRayOptions,
  CLOSEST_KEYS,
  cullsBackFaces,
  readMask,
  readMaxDistance,
  RAY_KEYS,
} from '../options.ts';
import { wantsNormals } from '../results.ts';
import { UNFINISHED } from '../offsets.ts';
import type { Tree } from '../tree.ts';
import { accessTo } from './snippets.ts';

type Options = BvhRayOptions & BvhClosestOptions;

export interface Search {
  readonly operations: QueryOperations;
  readonly kernel: Kernel;
  readonly keys: readonly string[];
  params(name: string, options: Options | undefined, tree: Tree): Record<string, number>;
  /** What takes its place for an `out` that has a `normal`. */
  readonly withNormals?: Search;
}

/** What a caster's searches share. */
interface CasterState {
  readonly context: Context;
  readonly tree: Tree;
  readonly copies: TreeCopies;
}

const rayParams: Search['params'] = (name, options, tree) => ({
  cullBackFaces: Number(cullsBackFaces(name, options, tree)),
  mask: readMask(name, options, tree),
});

export const RAYCAST: Search = {
  operations: /* @__PURE__ */ describeRaycast('raycast'),
  kernel: bvhCastRays,
  keys: RAY_KEYS,
  params: rayParams,
  withNormals: {
    operations: /* @__PURE__ */ describeRaycast('raycast', true),
    kernel: bvhCastRaysForNormals,
    keys: RAY_KEYS,
    params: rayParams,
  },
};
export const RAYCAST_ANY: Search = {
  operations: /* @__PURE__ */ describeAny('raycastAny'),
  kernel: bvhCastRaysAny,
  keys: RAY_KEYS,
  params: rayParams,
};
export const CLOSEST: Search = {
  operations: /* @__PURE__ */ describeClosest('closest'),
  kernel: bvhFindClosest,
  keys: CLOSEST_KEYS,
  params: (name, options, tree) =>
    readMaxDistance(name, options, { maxDistance: 0, mask: readMask(name, options, tree) }),
};

const searchFor = (search: Search, out: unknown): Search =>
  (wantsNormals(out) && search.withNormals) || search;

/** One search may cost as much as testing every item, so the first piece is small. */
const FIRST_SEARCHES = 4096;

/** Pipelines are kept by kernel, so casters whose trees need the same code must use the same object. */
const kernels = /* @__PURE__ */ new Map<string, Kernel>();

function kernelFor(general: Kernel, tree: Tree): Kernel {
  const key = `${general.entry.name} ${tree.instances ? 'instances' : tree.kind}`;
  // The tree is a kernel's first stream, and is bound whole.
  if (!kernels.has(key))
    kernels.set(key, { ...general, uses: [...(general.uses ?? []), ...accessTo(tree, '_binding0')] });
  return kernels.get(key)!;
}

function plan(
  tree: Tree,
  buffer: GPUBuffer,
  { operations, kernel }: Search,
  queries: BufferArgument | BufferStream,
  outputs: readonly BufferStream[],
  rest: Pick<Launch, 'count' | 'limit' | 'params'>,
): Launch[] {
  // The tree may be destroyed between the pieces of a call.
  tree.checkAlive(operations.ofItems.name);
  const streams: Record<string, BufferArgument | BufferStream> = {
    tree: packedStream(vec4u, buffer, 0, buffer.size / 16),
    queries,
  };
  resultFields(forTree(operations, tree).result).forEach(
    ({ name }, i) => (streams[name || 'index'] = rangeOf(outputs[i], 0, rest.count)),
  );
  return [{ ...rest, kernel: kernelFor(kernel, tree), streams }];
}

function* work<Out>(
  caster: CasterState,
  buffer: GPUBuffer,
  search: Search,
  { call, inputs, outputs, count: total }: QueryCall<Out>,
  options?: Options,
): Work<Out> {
  const params = search.params(call.name, options, caster.tree);
  for (const [first, count] of new PieceSizer(FIRST_SEARCHES, PIECE_WORDS / 8).pieces(total)) {
    const results = yield {
      inputs: [pieceOf(inputs[0], first, count)],
      outputs: outputs.map(({ type }) => [type, count]),
      plan: ([queries], streams) => plan(caster.tree, buffer, search, queries, streams, { count, params }),
      progress: (first + count) / total,
    };
    if (results[0].includes(UNFINISHED))
      throw new Error(
        `${call.name}: the driver cut off the search for element ${first + results[0].indexOf(UNFINISHED)}, which meets too many items; run it in twinmath/bulk`,
      );
    outputs.forEach((output, i) => scatter(output, first, count, results[i]));
  }
  return call.out;
}

export const onArrays =
  (caster: CasterState, plain: Search) =>
  async <Out>(queries: unknown, out?: unknown, options?: Options & JobOptions): Promise<Out> => {
    const search = searchFor(plain, out);
    caster.tree.checkAlive(search.operations.ofItems.name);
    const query = readQuery('gpu', search.operations, caster.tree, [queries], out as Out | undefined);
    return caster.copies.forCall(query.call.name, (buffer) =>
      drive(caster.context, query.call, work(caster, buffer, search, query, options), options, search.keys),
    );
  };

export const onBuffers =
  (caster: CasterState, plain: Search) =>
  (encoder: GPUCommandEncoder, value: unknown, out: unknown, options?: Options & CountOptions): void => {
    const search = searchFor(plain, out);
    caster.tree.checkAlive(search.operations.ofItems.name);
    const call = new BufferCall(forTree(search.operations, caster.tree), options, search.keys);
    const params = search.params(call.name, options, caster.tree);
    const input = call.input(0, value);
    const count = call.countOf(input);
    const queries = rangeOfArgument(input, 0, count);
    const outputs = call.outputs(out, count);
    const { limit } = call;
    checkInPlace([queries], outputs, count);
    if (limit) checkSeparate([limit], outputs, count);
    caster.copies.forEncoder(call.name, encoder, (buffer) =>
      record(caster.context, encoder, call.name, () =>
        plan(caster.tree, buffer, search, queries, outputs, { count, limit, params }),
      ),
    );
  };
