// Ray casts have the same promises on the CPU and the GPU. Rounding is judged in parity/operations.

import { createRequire } from 'node:module';
import * as math from 'twinmath';
import * as bulk from 'twinmath/bulk';
import { createCompute } from 'twinmath/compute';
import { describe, expect, test } from 'vitest';
import {
  boxesAround,
  raysAt,
  shuffledSpheres,
  trianglesAcross,
} from '../../../harness/tests/support/data.ts';
import { expectClose } from '../../../harness/tests/support/close.ts';
import { bufferOf, compute, readBuffer, submit, watchDevice } from '../../../harness/tests/support/gpu.ts';

const { NO_HIT } = bulk;
const { F32_MAX } = math;

async function castOnBuffers(dispatcher, name, rays, items) {
  const buffers = [bufferOf(rays), bufferOf(items), bufferOf(rays.length / 2), bufferOf(rays.length / 2)];
  const [rayBuffer, itemBuffer, index, t] = buffers;
  await submit((encoder) => dispatcher.encode[name](encoder, rayBuffer, itemBuffer, { index, t }));
  const hits = { index: new Uint32Array(await readBuffer(index)), t: new Float32Array(await readBuffer(t)) };
  for (const buffer of buffers) buffer.destroy();
  return hits;
}

const PATHS = {
  bulk: (name, rays, items) => bulk[name](rays, items),
  'GPU arrays': (name, rays, items) => compute[name](rays, items),
  'GPU buffers': (name, rays, items) => castOnBuffers(compute, name, rays, items),
};

// Each `wall` is first met at depth z by a ray along +Z through (x, 0).
const KINDS = [
  {
    name: 'raycastAabbs',
    width: 6,
    of: boxesAround,
    wall: (x, z) => [x - 0.25, -0.25, z, x + 0.25, 0.25, z + 1],
  },
  { name: 'raycastSpheres', width: 4, of: (spheres) => spheres, wall: (x, z) => [x, 0, z + 0.25, 0.25] },
  {
    name: 'raycastTriangles',
    width: 9,
    of: trianglesAcross,
    wall: (x, z) => [x - 0.25, -0.25, z, x + 0.25, -0.25, z, x, 0.25, z],
  },
];

const forward = (x, tMin = 0, tMax = Infinity) => [x, 0, 0, 0, 0, 1, tMin, tMax];

function fill(count, width, element) {
  const data = new Float32Array(count * width);
  for (let i = 0; i < count; i++) data.set(element(i), i * width);
  return data;
}

describe.each(KINDS)('$name', ({ name, width, of, wall }) => {
  async function expectHits(rays, items, index, t) {
    for (const [path, cast] of Object.entries(PATHS)) {
      const hits = await cast(name, Float32Array.from(rays), Float32Array.from(items));
      expect(hits.index.length, path).toBe(index.length);
      expect(
        hits.index.findIndex((found, i) => found !== index[i]),
        path,
      ).toBe(-1);
      expect(
        hits.t.findIndex((found, i) => !(Math.abs(found - t[i]) <= 1e-6 * Math.abs(t[i]))),
        path,
      ).toBe(-1);
    }
  }

  test('takes the nearest hit in the range, and the lower index of a tie', async () => {
    const items = [wall(0, 9), wall(0, 3), wall(0, -5), wall(0, 3), wall(1, 1)].flat();
    const rays = [
      forward(0),
      forward(0, 5),
      forward(0, -Infinity),
      forward(0, 0, 3),
      forward(0, 0, 2),
      forward(2),
    ];
    await expectHits(rays.flat(), items, [1, 0, 2, 1, NO_HIT, NO_HIT], [3, 9, -5, 3, F32_MAX, F32_MAX]);
  });

  test('takes no rays, no items, or one item', async () => {
    await expectHits([], wall(0, 1), [], []);
    await expectHits(forward(0), [], [NO_HIT], [F32_MAX]);
    await expectHits([...forward(1), ...forward(0)], wall(0, 1), [NO_HIT, 0], [F32_MAX, 1]);
  });

  test('finds one in a million, when every item is on the way and the last ones tie', async () => {
    const items = fill(1_000_003, width, (i) => wall(0, Math.max(4, 700_005 - i)));
    await expectHits(forward(0), items, [700_001], [4]);
  });

  test('gives each of 300,000 rays its own item', async () => {
    const index = Array.from({ length: 300_000 }, (_, i) => i % 7);
    const items = fill(7, width, (i) => wall(i, i + 1));
    await expectHits(
      fill(300_000, 8, (i) => forward(i % 7)),
      items,
      index,
      index.map((i) => i + 1),
    );
  });

  test('is not disturbed by NaN or infinity in a ray or an item', async () => {
    const spoiled = (element, bad) => element.map((_, k) => element.with(k, bad));
    const far = wall(0, 1).map(() => Infinity);
    const items = [...spoiled(wall(0, 1), NaN), far, ...Array(70).fill(wall(0, 5))].flat();
    const badRays = [...spoiled(forward(0), NaN), ...spoiled(forward(0), Infinity).slice(0, 7)];
    await expectHits(
      [forward(0), ...badRays, forward(0)].flat(),
      items,
      [width + 1, ...badRays.map(() => NO_HIT), width + 1],
      [5, ...badRays.map(() => F32_MAX), 5],
    );
  });

  test('takes unused slots of zeros, a still ray and an empty range', async () => {
    const isSolid = name !== 'raycastTriangles';
    const items = [...Array(40).fill(wall(5, 1)), Array(width).fill(0), ...Array(40).fill(wall(1, 1))].flat();
    const rays = [Array(8).fill(0), [1, 0, 1.25, 0, 0, 0, 2, 9], forward(1, 9, 0), forward(0), forward(1)];
    await expectHits(
      rays.flat(),
      items,
      isSolid ? [40, 41, NO_HIT, 40, 41] : [NO_HIT, NO_HIT, NO_HIT, NO_HIT, 41],
      isSolid ? [0, 2, F32_MAX, 0, 1] : [F32_MAX, F32_MAX, F32_MAX, F32_MAX, 1],
    );
  });

  test('takes a ray with no range, and an out with only one field', async () => {
    const ray = { origin: [0, 0, 0], direction: [0, 0, 1] };
    const items = Float32Array.from([wall(0, -3), wall(0, 4), wall(0, 2)].flat());
    for (const side of [bulk, compute]) {
      expect(await side[name](ray, items, { index: new Uint32Array(1) })).toEqual({
        index: Uint32Array.of(2),
      });
      expectClose((await side[name](ray, items, { t: new Float32Array(1) })).t, [2]);
    }
    const index = bufferOf(4);
    await submit((encoder) => compute.encode[name](encoder, ray, bufferOf(items), { index }));
    expect(new Uint32Array(await readBuffer(index))).toEqual(Uint32Array.of(2));
  });

  test('gives the same answer however it is tuned, and when nothing fits one binding', async () => {
    const spheres = shuffledSpheres(3001);
    const small = watchDevice({ maxStorageBufferBindingSize: 16_384 });
    for (const workgroupSize of [8, 256]) {
      const tuned = createCompute(small.device, { workgroupSize });
      for (const count of [1, 3, 500]) {
        const rays = raysAt(spheres, count);
        const expected = bulk[name](rays, of(spheres));
        const { index, t } = await castOnBuffers(tuned, name, rays, of(spheres));
        expect(index).toEqual(expected.index);
        expectClose(t, expected.t, 1e-3);
      }
      tuned.destroy();
    }
  });

  test('reads and writes interleaved data', async () => {
    const items = {
      data: fill(60, width + 2, (i) => [NaN, NaN, ...wall(i, 2)]),
      stride: width + 2,
      offset: 2,
    };
    const rays = { data: Float32Array.from([NaN, ...forward(59), NaN, ...forward(3)]), stride: 9, offset: 1 };
    for (const side of [bulk, compute]) {
      const pairs = new Uint32Array(6).fill(7);
      const floats = new Float32Array(pairs.buffer);
      const out = { index: { data: pairs, stride: 3 }, t: { data: floats, stride: 3, offset: 1 } };
      expect(await side[name](rays, items, out)).toBe(out);
      expectClose([pairs[0], floats[1], pairs[2], pairs[3], floats[4], pairs[5]], [59, 2, 7, 3, 2, 7]);
    }
  });

  test('records a ray from the CPU, into one buffer of pairs', async () => {
    const items = bufferOf(Float32Array.from([wall(0, 4), wall(0, 2)].flat()));
    const out = bufferOf(8);
    await submit((encoder) =>
      compute.encode[name](encoder, math.rayCreate([0, 0, 0], [0, 0, 1]), items, out),
    );
    const bytes = await readBuffer(out);
    expectClose([new Uint32Array(bytes)[0], new Float32Array(bytes)[1]], [1, 2]);
  });
});

test.each([Uint8Array.of(0, 1, 2, 3, 4, 5), null])('a mesh may have the indices %s', async (indices) => {
  const positions = Float32Array.from([4, 2].flatMap((z) => KINDS[2].wall(0, z)));
  for (const side of [bulk, compute])
    expect((await side.raycastTriangles(forward(0), { positions, indices })).index).toEqual(
      Uint32Array.of(1),
    );
});

test('an unbounded box or sphere is hit at once', async () => {
  const ray = Float32Array.from(forward(3, 0.5));
  for (const cast of Object.values(PATHS)) {
    for (const size of [F32_MAX, Infinity]) {
      const hit = { index: Uint32Array.of(0), t: Float32Array.of(0.5) };
      expect(
        await cast(
          'raycastAabbs',
          ray,
          fill(64, 6, () => [-size, -size, -size, size, size, size]),
        ),
      ).toEqual(hit);
      expect(
        await cast(
          'raycastSpheres',
          ray,
          fill(64, 4, () => [0, 0, 0, size]),
        ),
      ).toEqual(hit);
    }
  }
});

test.each(Object.keys(PATHS))('no ray at a vertex or an edge escapes the bunny: %s', async (path) => {
  const { positions, cells } = createRequire(import.meta.url)('bunny');
  const triangles = Float32Array.from(cells.flatMap((cell) => cell.flatMap((vertex) => positions[vertex])));
  const corners = positions.map((position) => position.map(Math.fround));
  const onEdges = cells.flatMap((cell) =>
    cell.flatMap((start, i) => {
      const end = cell[(i + 1) % 3];
      return start < end ? [math.vec3Lerp(corners[start], corners[end], 0.375)] : [];
    }),
  );
  const origin = [0.3, 3.1, 0.7].map(Math.fround);
  const targets = [...corners, ...onEdges];
  expect(targets).toHaveLength(1839 + 5511);
  const rays = fill(targets.length, 8, (i) => [
    ...origin,
    ...math.vec3Subtract(targets[i], origin),
    0,
    Infinity,
  ]);
  const { index, t } = await PATHS[path]('raycastTriangles', rays, triangles);
  expect(index).not.toContain(NO_HIT);
  // A ray may graze its target and go on. If it had slipped out there, it would next be on its way back in.
  const entersAgain = (i) => {
    const normal = math.triangleNormal(...cells[index[i]].map((vertex) => corners[vertex]));
    return t[i] > 1.001 && math.vec3Dot(normal, rays.subarray(8 * i + 3)) < 0;
  };
  expect(targets.filter((_, i) => entersAgain(i))).toEqual([]);
});
