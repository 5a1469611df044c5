// The kernels of `cullInstancedMesh`, against spheres in f64. They are launched directly, so three.js is not needed.

import type { Place } from '../../src/adapters/three/culling/arena.ts';
import { type Job, type Lists, planLists, runsOf } from '../../src/adapters/three/culling/lists.ts';
import { Context } from '../../src/compute/context.ts';
import { COPY_DST, COPY_SRC, STORAGE } from '../../src/compute/flags.ts';
import { record } from '../../src/compute/record.ts';
import * as math from '../../src/math/f64.ts';
import { createDepthPyramid } from '../../src/structures/scene/occlusion/gpu/index.ts';
import { type ResolvedView, resolveViews } from '../../src/structures/scene/view.ts';
import { near } from '../domains/index.ts';
import { defineCheck, inRounds, type Problem, type Run } from '../runner/check.ts';
import type { Random } from '../runner/random.ts';
import { readBack, submitChecked } from '../runner/read-back.ts';
import { elementsOf, packed } from '../runner/twin.ts';
import { POISON } from '../sides/side.ts';
import { drawDepth } from './shared/depth.ts';

const NAME = 'cullInstancedMesh';
const K = 64;
const CASES_PER_ROUND = 1024;
/** Less than a run, whole runs, and more than a tile. */
const COUNTS = [5, 96, 1100];
const PHASES = ['whole', 'early', 'late'] as const;
/** An instance that is larger, or farther out, is always drawn. */
const RANGE = 2 ** 38;
const AXES = [0, 1, 2];
/** The view reaches this far along -z, and a wall across it stands at `WALL`. */
const [FAR, WALL] = [60, 30];
const WIDTH = 3;

/** One page of poison, into which everything is put. */
class Memory {
  readonly page: Place['page'];
  private readonly device: GPUDevice;
  private taken = 16;

  constructor(context: Context) {
    const words = 2 ** 17;
    this.device = context.device;
    this.page = { buffer: context.createBuffer(NAME, 4 * words, STORAGE | COPY_SRC | COPY_DST), words };
    this.device.queue.writeBuffer(this.page.buffer, 0, new Uint32Array(words).fill(POISON));
  }

  /** Some poison is left after it. */
  take(words: number): Place {
    const start = this.taken;
    this.taken += 16 * Math.ceil((words + 1) / 16);
    return { page: this.page, start };
  }

  add(data: ArrayBufferView): Place {
    const place = this.take(data.byteLength / 4);
    this.device.queue.writeBuffer(this.page.buffer, 4 * place.start, data);
    return place;
  }
}

/** It shears, and any one column may be far longer than the others, or all that there is. */
function drawMatrix(random: Random, translation: ArrayLike<number>): number[] {
  const lengths = AXES.map(() => (random.chance(0.1) ? 0 : random.magnitude(0.2, 2)));
  const columns = lengths.flatMap((length) => [...near(random, [0, 0, 0], length), 0]);
  return [...columns, ...Array.from(translation), 1].map(Math.fround);
}

/** Gershgorin's bound on how much the matrix lengthens a vector. */
function stretchOf(m: Float64Array): number {
  const columns = AXES.map((i) => m.subarray(4 * i));
  const sums = columns.map((a) => columns.reduce((sum, b) => sum + Math.abs(math.vec3Dot(a, b)), 0));
  return Math.sqrt(Math.max(...sums));
}

const sizes = (m: Float64Array): Float64Array => m.map(Math.abs);
const sum = (v: ArrayLike<number>): number => Math.abs(v[0]) + Math.abs(v[1]) + Math.abs(v[2]);

/** The finest and the coarsest level that an instance may get. The one after the last stands for none. */
function levelsOf(job: Job, matrix: Float64Array, bounds: Float64Array, isWalled: boolean): [number, number] {
  const { view, minSizes } = job;
  const world = Float64Array.from(job.world);
  const center = math.mat4TransformPoint(world, math.mat4TransformPoint(matrix, bounds));
  if (!(sum(matrix.subarray(12)) < RANGE)) return [0, 0];
  const reach = sizes(bounds).map((x) => x + bounds[3]);
  const local = math.mat4TransformPoint(sizes(matrix), reach);
  const radius =
    bounds[3] * stretchOf(math.mat4Multiply(world, matrix)) +
    job.displacement * stretchOf(world) +
    2 ** -21 * sum(math.mat4TransformPoint(sizes(world), local));
  const at = math.vec3Subtract(center, Float64Array.from(view.origin));
  const error = K * 2 ** -23 * (sum(math.mat4TransformDirection(sizes(world), local)) + sum(at) + radius);
  const inside = Math.min(...view.frustum.planes.map((plane) => math.planeSignedDistance(plane, at)));
  const distance = view.lens.perspective ? math.vec3Distance(center, view.lens.eye) : 1;
  const levelWith = (slack: number): number => {
    // Depth tells places apart less finely than the planes do.
    if (inside + radius + slack < 0 || (isWalled && -at[2] - radius - 64 * slack > WALL))
      return minSizes.length;
    const size = ((radius + slack) * view.lens.magnification) / distance;
    return minSizes.filter((minSize) => size < minSize).length;
  };
  return [levelWith(error), levelWith(-error)];
}

interface Case {
  readonly lists: Lists;
  readonly original: Uint32Array;
  readonly history: Uint32Array;
  readonly levels: readonly (readonly [number, number])[];
}

type Phase = (typeof PHASES)[number];

function drawCase(
  random: Random,
  view: ResolvedView,
  count: number,
  phase: Phase,
  from: Memory,
  to: Memory,
): Case {
  const position = near(random, [view.origin[0], view.origin[1], view.origin[2] - WALL], 5);
  const matrices = packed(count, () =>
    drawMatrix(random, random.chance(0.02) ? [random.pick([NaN, 1e30]), 0, 0] : near(random, [0, 0, 0], 40)),
  );
  const drawSphere = (): number[] => [...near(random, [0, 0, 0], 3), random.between(0, 4)].map(Math.fround);
  const [common, spheres] = [drawSphere(), random.chance(0.5) ? packed(count, drawSphere) : undefined];
  const levelCount = random.pick([1, 2, 8]);
  const job: Job = {
    view,
    count,
    // Its columns are never lost, so that an instance that is out of range stays so.
    world: [1, 0.25, 0, 0, -0.5, 1, 0.25, 0, 0.125, 0.5, -0.75, 0, ...position, 1],
    matrices: from.add(matrices),
    bounds: spheres ? from.add(spheres) : [common[0], common[1], common[2], common[3]],
    displacement: random.pick([0, 0.5]),
    minSizes: Array.from({ length: levelCount }, (_, level) => Math.fround(0.04 * (levelCount - level))),
  };
  const words = (length: number): Uint32Array => Uint32Array.from({ length }, () => random.u32());
  const [original, history] = [words(WIDTH * count), words(runsOf(count))];
  const place = from.add(original);
  const lists: Lists = {
    job,
    history: phase === 'whole' ? undefined : to.add(history),
    gathers: job.minSizes.flatMap((_, level) => [
      { level, original: undefined, width: 1, gathered: to.take(count) },
      { level, original: place, width: WIDTH, gathered: to.take(WIDTH * count) },
    ]),
    draws: job.minSizes.map((_, level) => {
      return { level, vertexCount: 36, firstVertex: 7, drawArguments: to.take(5), drawn: to.take(1) };
    }),
  };
  const levels = elementsOf(matrices, 16).map((matrix, id) => {
    const bounds = Float64Array.from(spheres?.subarray(4 * id, 4 * id + 4) ?? common);
    return levelsOf(job, Float64Array.from(matrix), bounds, phase === 'late');
  });
  return { lists, original, history, levels };
}

const bitOf = (words: Uint32Array, id: number): boolean => ((words[id >> 5] >>> id) & 1) === 1;

function problemIn(
  { lists, original, history, levels }: Case,
  phase: Phase,
  words: Uint32Array,
): string | undefined {
  const none = lists.draws.length;
  const found = levels.map(() => none);
  const holds = ({ start }: Place, expected: readonly number[]): boolean =>
    [...expected, POISON].every((word, i) => words[start + i] === word);
  for (const { level, drawArguments, drawn } of lists.draws) {
    const [ids, data] = lists.gathers.slice(2 * level).map(({ gathered }) => gathered);
    const list = [...words.subarray(ids.start, ids.start + words[drawn.start])];
    if (!holds(drawArguments, [36, list.length, 7, 0, 0])) return `level ${level} has the wrong arguments`;
    if (!holds(ids, list) || list.some((id, i) => found[id] !== none || id <= list[i - 1]))
      return `the ids at level ${level} do not ascend, or some are at another level too`;
    const expected = list.flatMap((id) => [...original.subarray(WIDTH * id, WIDTH * (id + 1))]);
    if (!holds(data, expected)) return `the vertex buffer of level ${level} is not that of its ids`;
    for (const id of list) found[id] = level;
  }
  for (const [id, [finest, coarsest]] of levels.entries()) {
    const isOmitted = phase !== 'whole' && bitOf(history, id) === (phase === 'late');
    if (isOmitted ? found[id] !== none : found[id] < finest || found[id] > coarsest)
      return `instance ${id} is at level ${found[id]} of ${none}, and its sphere is at ${finest}`;
    if (phase !== 'late') continue;
    if (bitOf(words.subarray(lists.history!.start), id) ? finest === none : coarsest < none)
      return `the history of instance ${id} is wrong`;
  }
  return undefined;
}

async function checkPhase({ device, random, resources }: Run, phase: Phase, round: number): Promise<Problem> {
  const context = resources.keep(new Context(NAME, device, { striped: round % 2 === 1 }));
  // The wall is at one depth, so the late phase has a parallel view, in which that is one distance.
  const viewProj =
    phase === 'late' || random.chance(0.3)
      ? [1 / 20, 0, 0, 0, 0, 1 / 25, 0, 0, 0, 0, -1 / FAR, 0, 0, 0, 0, 1]
      : [2, 0, 0, 0, 0, 1.5, 0, 0, 0, 0, -FAR / (FAR - 1), -1, 0, 0, -FAR / (FAR - 1), 0];
  // Far out, the margin for three.js's rounding is as large as an instance.
  const [x, y, z] = near(random, [0, 0, 0], (round + PHASES.indexOf(phase)) % 2 ? 4e6 : 100);
  const [view] = resolveViews(
    NAME,
    [{ viewProj: Float64Array.from(viewProj), origin: [x, y, z] }],
    'compute',
  );
  const [from, to] = [new Memory(context), new Memory(context)];
  const cases = COUNTS.map((count) => drawCase(random, view, count, phase, from, to));
  const pyramid =
    phase === 'late' ? resources.keep(createDepthPyramid(device, { depth: 'WebGPU' })) : undefined;
  const wall = pyramid && resources.keep(await drawDepth(device, [new Float32Array(64).fill(WALL / FAR)], 8));
  await submitChecked(device, (encoder) => {
    pyramid?.build(encoder, wall!);
    const all = cases.map(({ lists }) => lists);
    record(context, encoder, NAME, () => planLists(context, all, (words) => from.add(words), pyramid));
  });
  const words = new Uint32Array(await readBack(device, to.page.buffer));
  return cases.map((each) => problemIn(each, phase, words)).find(Boolean);
}

export default defineCheck({
  name: NAME,
  rule: `each instance is at the level of its f64 sphere, unless that is within ${K} × 2^-23 × its terms of another answer; each draw has exactly its level's instances, in order`,
  reason:
    'A sphere is two products of matrices and a root, and is grown by its rounding error. The rest is only copied.',
  run: (whole) =>
    inRounds(whole, CASES_PER_ROUND, async (run, round) => {
      const problems: Problem[] = [];
      for (const phase of PHASES) problems.push(await checkPhase(run, phase, round));
      return problems;
    }),
});
