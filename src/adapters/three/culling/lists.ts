// The launches that cull any number of meshes, and make the inputs of their draws. The kernels are in instanced.wgsl.

import { packingOf } from '../../../arrays/packing.ts';
import {
  _InstancedCopy,
  _InstancedDraw,
  _InstancedJob,
  _InstancedTile,
} from '../../../arrays/signatures.generated.ts';
import { packNumbers } from '../../../arrays/values.ts';
import { type BufferStream, packedStream, ZERO } from '../../../compute/buffers.ts';
import type { Context } from '../../../compute/context.ts';
import { specialize } from '../../../compute/kernel.ts';
import {
  instancedArguments,
  instancedGather,
  instancedList,
  instancedListLate,
} from '../../../compute/kernels.generated.ts';
import { type Launch, launch } from '../../../compute/launch.ts';
import { scanTotals } from '../../../compute/totals.ts';
import { mat4x4f, u32, vec4f } from '../../../layout/primitives.ts';
import type { Schema } from '../../../layout/types.ts';
import type { ReadonlySphere } from '../../../math/index.ts';
import { type DepthPyramid, sphereOccluded } from '../../../structures/scene/occlusion/gpu/index.ts';
import { MAX_LEVELS, RUN } from '../../../structures/scene/offsets.ts';
import type { ResolvedView } from '../../../structures/scene/view.ts';
import type { Page, Place } from './arena.ts';
import { NAME } from '../draw.ts';

/** One mesh's instances in one view. */
export interface Job {
  readonly view: ResolvedView;
  readonly count: number;
  /** The mesh's matrix. */
  readonly world: readonly number[];
  readonly matrices: Place;
  /** The geometry's sphere, or where there is one for each instance. */
  readonly bounds: ReadonlySphere | Place;
  readonly displacement: number;
  readonly minSizes: readonly number[];
}

/** A vertex buffer to make for one level, from `width` words for each instance. With no original, it gets their ids. */
export interface Gather {
  readonly level: number;
  readonly original: Place | undefined;
  readonly width: number;
  readonly gathered: Place;
}

export interface IndirectDraw {
  readonly level: number;
  readonly vertexCount: number;
  readonly firstVertex: number;
  readonly drawArguments: Place;
  /** It gets the number of instances too. */
  readonly drawn: Place;
}

/** A job's list for each level, and what to make of them. */
export interface Lists {
  readonly job: Job;
  /** In a phase of occlusion culling: a bit for each instance that the last late phase found visible. */
  readonly history: Place | undefined;
  readonly gathers: Gather[];
  readonly draws: IndirectDraw[];
}

export const ARGUMENT_WORDS = 5;

const TILING = { workgroupSize: 64, perInvocation: 16 };
const TILE = TILING.workgroupSize * TILING.perInvocation;

const listLate = /* @__PURE__ */ specialize(instancedListLate, '', [sphereOccluded]);

const NO_SPHERE: ReadonlySphere = [0, 0, 0, 0];
const NO_SPHERES: BufferStream = {
  ...ZERO,
  type: vec4f,
  width: 4,
  memory: /* @__PURE__ */ new Float32Array(4),
};
const ALL_ONES: BufferStream = { ...ZERO, memory: /* @__PURE__ */ Uint32Array.of(0xffffffff) };

export const runsOf = (count: number): number => Math.ceil(count / RUN);

const streamOf = (type: Schema, { buffer, words }: Page): BufferStream =>
  packedStream(type, buffer, 0, Math.floor(words / packingOf(type).width));

/** Rows of numbers, in a table for each set of things that a dispatch binds. */
class Tables<Key extends readonly unknown[]> {
  readonly all: { readonly key: Key; readonly numbers: number[] }[] = [];

  of(...key: Key): number[] {
    for (const table of this.all) if (key.every((part, i) => part === table.key[i])) return table.numbers;
    this.all.push({ key, numbers: [] });
    return this.all.at(-1)!.numbers;
  }
}

/** The rows of one cull. Their numbers are in the order of the structs' fields. */
class Rows {
  readonly jobs: number[] = [];
  readonly tiles = new Tables<[ResolvedView, matrices: Page, spheres?: Page, history?: Page]>();
  readonly copies = new Tables<[original: Page, gathered: Page]>();
  readonly draws = new Tables<[drawArguments: Page, drawn: Page]>();
  runCount = 0;
  private jobCount = 0;

  add({ job, history, gathers, draws }: Lists): void {
    const { count } = job;
    const runs = runsOf(count);
    for (const { level, original, width, gathered } of gathers) {
      const { page, start } = original ?? job.matrices;
      const rows = this.copies.of(page, gathered.page);
      for (let first = 0; first < count; first += TILE)
        rows.push(this.runCount + level * runs, first, count, original ? width : 0, start, gathered.start);
    }
    for (const { level, vertexCount, firstVertex, drawArguments, drawn } of draws) {
      const list = this.runCount + level * runs;
      this.draws
        .of(drawArguments.page, drawn.page)
        .push(list, list + runs, vertexCount, firstVertex, drawArguments.start, drawn.start);
    }
    this.addJob(job, history);
    this.runCount += job.minSizes.length * runs;
  }

  private addJob(job: Job, history: Place | undefined): void {
    const { jobs } = this;
    const { view, count, world: m, matrices, bounds, minSizes } = job;
    const { origin, lens } = view;
    const spheres = 'page' in bounds ? bounds : undefined;
    const sphere = 'page' in bounds ? NO_SPHERE : bounds;
    jobs.push(m[0], m[1], m[2], m[4], m[5], m[6], m[8], m[9], m[10], m[12], m[13], m[14]);
    jobs.push(m[12] - origin[0], m[13] - origin[1], m[14] - origin[2]);
    jobs.push(m[12] - lens.eye[0], m[13] - lens.eye[1], m[14] - lens.eye[2]);
    jobs.push(sphere[0], sphere[1], sphere[2], sphere[3], job.displacement);
    for (let level = 0; level < MAX_LEVELS; level++) jobs.push(level < minSizes.length ? minSizes[level] : 0);
    jobs.push(minSizes.length, count, matrices.start / 16, (spheres?.start ?? 0) / 4);
    jobs.push(history?.start ?? 0, this.runCount);
    const tiles = this.tiles.of(view, matrices.page, spheres?.page, history?.page);
    for (let first = 0; first < count; first += TILE) tiles.push(this.jobCount, first);
    this.jobCount++;
  }
}

/** With `occluders` this is a late phase, and all the lists need a history. `upload` puts a table on the GPU. */
export function planLists(
  context: Context,
  all: readonly Lists[],
  upload: (words: ArrayBufferView) => Place,
  occluders?: DepthPyramid,
): Launch[] {
  const rows = new Rows();
  for (const each of all) rows.add(each);
  function tableOf(type: Schema, numbers: readonly number[]): BufferStream {
    const { page, start } = upload(packNumbers(type, numbers));
    return packedStream(type, page.buffer, start, numbers.length / packingOf(type).width);
  }
  const jobs = tableOf(_InstancedJob, rows.jobs);
  // The total after the last run ends the last list.
  const [lists, totals] = context.scratch(NAME, [
    [u32, rows.runCount],
    [u32, rows.runCount + 1],
  ]);

  const listing = rows.tiles.all.map(({ key: [view, matrices, spheres, history], numbers }) => {
    const tiles = tableOf(_InstancedTile, numbers);
    const { frustum, lens, viewProj } = view;
    return launch<string, string, string>({
      kernel: occluders ? listLate : instancedList,
      count: TILE * tiles.count,
      params: {
        planes: frustum.planes.flatMap((plane) => Array.from(plane)),
        perspective: Number(lens.perspective),
        magnification: lens.magnification,
        viewProj,
        reverseZ: Number(occluders?.depth === 'ReverseZ'),
      },
      textures: occluders && { pyramid: occluders.view },
      streams: {
        tiles,
        jobs,
        matrices: streamOf(mat4x4f, matrices),
        spheres: spheres ? streamOf(vec4f, spheres) : NO_SPHERES,
        history: history ? streamOf(u32, history) : ALL_ONES,
        lists,
        totals,
      },
      ...TILING,
    });
  });
  const gathering = rows.copies.all.map(({ key: [original, gathered], numbers }) => {
    const copies = tableOf(_InstancedCopy, numbers);
    const streams = {
      copies,
      lists,
      totals,
      original: streamOf(u32, original),
      gathered: streamOf(u32, gathered),
    };
    return launch({ kernel: instancedGather, count: TILE * copies.count, streams, ...TILING });
  });
  const counting = rows.draws.all.map(({ key: [drawArguments, drawn], numbers }) => {
    const draws = tableOf(_InstancedDraw, numbers);
    const streams = { draws, totals, arguments: streamOf(u32, drawArguments), drawn: streamOf(u32, drawn) };
    return launch({ kernel: instancedArguments, count: draws.count, streams });
  });
  return [...listing, scanTotals(totals, totals.count), ...gathering, ...counting];
}
