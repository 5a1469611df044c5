// The kernels that `cullInstancedMesh` runs around a scene's cull. They are launched directly, so three.js is not needed.

import { type BufferStream, packedStream } from '../../src/compute/buffers.ts';
import { Context } from '../../src/compute/context.ts';
import { COPY_DST, COPY_SRC, STORAGE } from '../../src/compute/flags.ts';
import { instancedBounds, instancedDraw, instancedGather } from '../../src/compute/kernels.generated.ts';
import { type Launch, launch } from '../../src/compute/launch.ts';
import { record } from '../../src/compute/record.ts';
import { mat4x4f, u32, vec3f } from '../../src/layout/primitives.ts';
import type { Schema } from '../../src/layout/types.ts';
import * as math from '../../src/math/f64.ts';
import { near } from '../domains/index.ts';
import { defineCheck, inRounds, type Problem } from '../runner/check.ts';
import type { Random } from '../runner/random.ts';
import { readBack, submitChecked } from '../runner/read-back.ts';
import { elementsOf, packed } from '../runner/twin.ts';
import { POISON } from '../sides/side.ts';

const NAME = 'cullInstancedMesh';
const K = 64;
const CASES_PER_ROUND = 256;
/** More than one workgroup, and no whole number of them. */
const COUNT = 150;
/** No sphere is larger, or farther out. */
const RANGE = 2 ** 38;
const AXES = [0, 1, 2];

type Stream = BufferStream & { readonly memory: GPUBuffer };

function upload(context: Context, type: Schema, count: number, data: Float32Array | Uint32Array): Stream {
  const buffer = context.createBuffer(NAME, data.byteLength, STORAGE | COPY_SRC | COPY_DST);
  context.device.queue.writeBuffer(buffer, 0, data);
  return packedStream(type, buffer, 0, count);
}

const poison = (words: number): Uint32Array => new Uint32Array(words).fill(POISON);

async function run(context: Context, launches: Launch[], outputs: Stream[]): Promise<ArrayBuffer[]> {
  await submitChecked(context.device, (encoder) => record(context, encoder, NAME, () => launches));
  return Promise.all(outputs.map(({ memory }) => readBack(context.device, memory)));
}

/** It shears, and any one column may be far longer than the others, or all that there is. */
function drawMatrix(random: Random, travel: number): number[] {
  const lengths = AXES.map(() => (random.chance(0.2) ? 0 : random.magnitude(1e-3, 1e2)));
  const columns = lengths.flatMap((length) => [...near(random, [0, 0, 0], length), 0]);
  return [...columns, ...near(random, [0, 0, 0], travel), 1].map(Math.fround);
}

/** Gershgorin's bound on how much the matrix lengthens a vector. */
function stretchOf(m: Float64Array): number {
  const columns = AXES.map((i) => m.subarray(4 * i));
  const sums = columns.map((a) => columns.reduce((sum, b) => sum + Math.abs(math.vec3Dot(a, b)), 0));
  return Math.sqrt(Math.max(...sums));
}

async function checkSpheres(context: Context, random: Random, round: number): Promise<Problem> {
  const world = Float64Array.from(drawMatrix(random, 1e3));
  // A sphere with no size leaves only the margin for rounding.
  const [size, displacement] = [1, 1].map(() => (round % 2 ? 0 : Math.fround(random.between(0.5, 2))));
  const bounds = Float64Array.from([...near(random, [0, 0, 0], 3), size], Math.fround);
  const matrices = packed(COUNT, () => drawMatrix(random, random.magnitude(1e-3, random.pick([1e3, 1e15]))));
  const [ids, positions, scales] = [u32, vec3f, vec3f].map((type) =>
    upload(context, type, COUNT, poison(3 * COUNT)),
  );
  const streams = { matrices: upload(context, mat4x4f, COUNT, matrices), ids, positions, scales };
  const params = { world, bounds, displacement };
  const results = await run(
    context,
    [launch({ kernel: instancedBounds, count: COUNT, params, streams })],
    [ids, positions, scales],
  );
  const [centers, radii] = results.slice(1).map((bytes) => elementsOf(new Float32Array(bytes), 3));
  const sizes = (m: Float64Array): Float64Array => m.map(Math.abs);
  for (const [i, given] of elementsOf(matrices, 16).entries()) {
    const matrix = Float64Array.from(given);
    const center = math.mat4TransformDirection(world, math.mat4TransformPoint(matrix, bounds));
    const product = math.mat4Multiply(sizes(world), sizes(matrix));
    const terms = math
      .mat4TransformPoint(
        product,
        sizes(bounds).map((x) => x + size),
      )
      .reduce((a, b) => a + b);
    const margin = 2 ** -21 * terms;
    const radius =
      size * stretchOf(math.mat4Multiply(world, matrix)) + displacement * stretchOf(world) + margin;
    const bound = K * 2 ** -23 * (radius + size * stretchOf(product));
    const reach = Math.max(radius, ...center.map(Math.abs));
    const isLargest = [...centers[i], ...radii[i]].join() === [0, 0, 0, RANGE, RANGE, RANGE].join();
    const isRight = isLargest
      ? reach + 2 * margin >= RANGE
      : reach - 2 * margin < RANGE &&
        math.vec3Distance(centers[i], center) <= 2 * margin &&
        radii[i].every((value) => Math.abs(value - radius) <= bound);
    if (!isRight || new Uint32Array(results[0])[i] !== i)
      return `instance ${i} is at [${centers[i].join(', ')}] with radius ${radii[i][0]}, not at [${center.join(', ')}] with ${radius}`;
  }
  return undefined;
}

async function checkDraw(context: Context, random: Random, round: number): Promise<Problem> {
  const width = random.integer(2, 5);
  const all = Uint32Array.from({ length: 2 * COUNT }, (_, id) => id);
  const visible = all.filter((id) => id % 4 > 0);
  // The mesh's count may be an id that is listed, or lie before them all or after.
  const used = [visible[random.integer(COUNT, visible.length - 1)], 2 * COUNT, 1, visible[1]][round % 4];
  const drawnIds = visible.filter((id) => id < used);
  const original = Uint32Array.from({ length: width * all.length }, () => random.u32());
  const words = (data: Uint32Array): Stream => upload(context, u32, data.length, data);
  const [gathered, drawArguments, drawn] = [original.length, 6, 2].map((length) => words(poison(length)));
  // What an earlier cull left after the list's end must not count.
  const list = words(Uint32Array.of(...visible, 0));
  const streams = {
    list,
    listed: words(Uint32Array.of(visible.length)),
    original: words(original),
    gathered,
    arguments: drawArguments,
    drawn,
  };
  const params = { width, used, vertexCount: 36, firstVertex: 7 };
  const results = await run(
    context,
    [
      launch({ kernel: instancedGather, count: visible.length, params, streams }),
      launch({ kernel: instancedDraw, count: 1, params, streams }),
    ],
    [gathered, drawArguments, drawn],
  );
  const [copied, ...counts] = results.map((bytes) => new Uint32Array(bytes));
  const expected = poison(original.length);
  drawnIds.forEach((id, i) => expected.set(original.subarray(id * width, (id + 1) * width), i * width));
  const at = copied.findIndex((word, i) => word !== expected[i]);
  if (at >= 0) return `word ${at} of the gathered vertex buffer is ${copied[at]}, not ${expected[at]}`;
  return counts.join() === [36, drawnIds.length, 7, 0, 0, POISON, drawnIds.length, POISON].join()
    ? undefined
    : `${drawnIds.length} instances are to be drawn, but the arguments and the count are ${counts.join()}`;
}

export default defineCheck({
  name: NAME,
  rule: `each instance's sphere is that of f64, its radius to ${K} × 2^-23 × its terms; the draw has exactly the listed instances below the mesh's count`,
  reason: 'A radius is two products of matrices and a root. The rest is only copied.',
  async run(whole) {
    const context = whole.resources.keep(new Context(NAME, whole.device));
    return inRounds(whole, CASES_PER_ROUND, async ({ random }, round) => [
      (await checkSpheres(context, random, round)) ?? (await checkDraw(context, random, round)),
    ]);
  },
});
