// Culling has the same promises on the CPU and the GPU, so one suite holds both to the scalar f64 test.

import * as math from 'twinmath';
import * as bulk from 'twinmath/bulk';
import { createCompute } from 'twinmath/compute';
import { domains, Random } from 'twinmath/parity';
import { describe, expect, test } from 'vitest';
import { boxTests, isBoxVisible, isSphereVisible } from './cpu/plain.ts';
import { boxesAround, frustum, shuffledSpheres } from '../../../harness/tests/support/data.ts';
import { bufferOf, compute, device, readBuffer, submit } from '../../../harness/tests/support/gpu.ts';

const KINDS = [
  {
    name: 'cullSpheres',
    width: 4,
    of: (spheres) => spheres,
    sees: (view, d, at) => math.frustumIntersectsSphere(view, [d[at], d[at + 1], d[at + 2], d[at + 3]]),
  },
  {
    name: 'cullAabbs',
    width: 6,
    of: boxesAround,
    sees: (view, d, at) =>
      math.frustumIntersectsAabb(view, {
        min: [d[at], d[at + 1], d[at + 2]],
        max: [d[at + 3], d[at + 4], d[at + 5]],
      }),
  },
];

async function cullOnBuffers(dispatcher, name, view, data, count) {
  const buffers = [bufferOf(data), bufferOf(4 * count), bufferOf(4)];
  const [items, indices, visibleCount] = buffers;
  await submit((encoder) => dispatcher.encode[name](encoder, view, items, { indices, visibleCount }));
  const [found] = new Uint32Array(await readBuffer(visibleCount));
  const visible = new Uint32Array(await readBuffer(indices), 0, found);
  for (const buffer of buffers) buffer.destroy();
  return visible;
}

const PATHS = {
  SIMD: (name, view, data) => bulk[name](view, data),
  'SIMD in an arena'(name, view, data, count) {
    const arena = bulk.createArena(data.byteLength + 4 * count + 32);
    const items = arena.float32(data.length);
    items.set(data);
    return bulk[name](view, items, arena.uint32(count));
  },
  'GPU arrays': (name, view, data) => compute[name](view, data),
  'GPU buffers': (name, view, data, count) => cullOnBuffers(compute, name, view, data, count),
};

function visibleIn(view, data, { width, sees }) {
  const visible = [];
  for (let i = 0; i < data.length / width; i++) if (sees(view, data, i * width)) visible.push(i);
  return visible;
}

/** Expects ascending indices with all of `visible` among them, and gives the others. */
function extrasIn(indices, visible) {
  const extras = [];
  let next = 0;
  for (const index of indices) {
    if (index === visible[next]) next++;
    else extras.push(index);
  }
  expect(indices.every((index, i) => i === 0 || index > indices[i - 1])).toBe(true);
  expect(visible[next], 'the first visible item that was dropped').toBeUndefined();
  return extras;
}

const widened = ({ planes }, by) => ({ planes: planes.map(([x, y, z, d]) => [x, y, z, d + by]) });

describe.each(KINDS)('$name', (kind) => {
  const { name, width, of, sees } = kind;

  // 9 million is more than one binding holds, and more than one piece of an upload.
  test.each([0, 1, 33, 2049, 9_000_000])('finds the visible among %i, in order', async (count) => {
    const tile = of(shuffledSpheres(Math.min(count, 100_003)));
    const data = new Float32Array(count * width).map((_, i) => tile[i % tile.length]);
    if (count > 0) data.set(of(Float32Array.of(5, 1, -10, 1)), data.length - width);
    const visible = visibleIn(frustum, data, kind);
    expect(visible.at(-1)).toBe(count > 0 ? count - 1 : undefined);
    const wider = widened(frustum, 1e-3);
    for (const [path, cull] of Object.entries(PATHS)) {
      const extras = extrasIn(await cull(name, frustum, data, count), visible);
      expect(
        extras.filter((index) => !sees(wider, data, index * width)),
        path,
      ).toEqual([]);
    }
  });

  test('drops nothing that grazes a plane, at any scale', async () => {
    const random = new Random(3);
    for (let round = 0; round < 12; round++) {
      const { eye, forward, lens, viewProj } = domains.cameras(random);
      const view = math.frustumFromMatrix(viewProj);
      const grazing = Array.from({ length: 2000 }, () => {
        const distance = lens[2] * random.magnitude(1, 1e4);
        const p = domains.near(
          random,
          eye.map((e, i) => e + distance * forward[i]),
          (distance * lens[0]) / 4,
        );
        const plane = random.pick(view.planes.filter(([, , , d]) => d < math.F32_MAX));
        const radius = distance * random.magnitude(1e-7, 0.1);
        const reach =
          radius * (width === 4 ? 1 : Math.abs(plane[0]) + Math.abs(plane[1]) + Math.abs(plane[2]));
        const shift = math.planeSignedDistance(plane, p) + reach;
        return [...p.map((c, i) => c - shift * plane[i]), radius];
      });
      const data = of(Float32Array.from(grazing.flat()));
      const visible = visibleIn(view, data, kind);
      expect(visible.length).toBeGreaterThan(100);
      for (const cull of Object.values(PATHS)) extrasIn(await cull(name, view, data, 2000), visible);

      const planes = Float32Array.from(view.planes.flat());
      const [tests, isVisible] =
        width === 4 ? [planes, isSphereVisible] : [boxTests(planes, new Float32Array(36)), isBoxVisible];
      expect([...bulk[name](view, data)], 'SIMD and the plain loop').toEqual(
        grazing.map((_, i) => i).filter((i) => isVisible(tests, data, i * width)),
      );
    }
  });

  test('is not disturbed by NaN or infinity in a neighbour', async () => {
    const data = of(shuffledSpheres(999));
    const isGood = (index) => index % 7 !== 0;
    const expected = visibleIn(frustum, data, kind).filter(isGood);
    for (let i = 0; i < 999; i += 7)
      data[i * width + (i % width)] = [NaN, Infinity, -Infinity, NaN, NaN][i % 5];
    for (const cull of Object.values(PATHS))
      expect([...(await cull(name, frustum, data, 999))].filter(isGood)).toEqual(expected);
  });

  test('keeps unbounded items in an endless view', async () => {
    const view = math.frustumFromMatrix(math.mat4PerspectiveDegReverseZ(90, 1, 0.5, Infinity));
    for (const size of [math.F32_MAX, Infinity]) {
      const data = of(Float32Array.from(Array(64).fill([0, 0, 5, size]).flat()));
      for (const cull of Object.values(PATHS)) expect(await cull(name, view, data, 64)).toHaveLength(64);
    }
  });

  test('reads interleaved items, and gives a view of out', async () => {
    const data = of(shuffledSpheres(5001));
    const stride = width + 3;
    const padded = new Float32Array(5001 * stride).map((_, i) =>
      i % stride < 3 ? NaN : data[Math.floor(i / stride) * width + (i % stride) - 3],
    );
    for (const side of [bulk, compute]) {
      const out = new Uint32Array(5001);
      const visible = await side[name](frustum, { data: padded, stride, offset: 3 }, out);
      expect(visible.buffer).toBe(out.buffer);
      expect([...visible]).toEqual(visibleIn(frustum, data, kind));
    }
  });

  test('gives the same answer however it is tuned', async () => {
    const data = of(shuffledSpheres(20_001));
    for (const [workgroupSize, elementsPerInvocation] of [
      [8, 2],
      [128, 8],
      [256, 31],
    ]) {
      const tuned = createCompute(device, { workgroupSize, elementsPerInvocation });
      expect(await cullOnBuffers(tuned, name, frustum, data, 20_001)).toEqual(
        await compute[name](frustum, data),
      );
      tuned.destroy();
    }
  });

  test.each([
    ['bulk', bulk],
    ['compute', compute],
  ])('names the cause of misuse in %s', async (_, side) => {
    const data = of(shuffledSpheres(10));
    const refuses = (message, ...args) =>
      expect((async () => side[name](...args))()).rejects.toThrow(message);
    await refuses(
      `has length ${data.length - 1}; it must be a multiple of ${width}`,
      frustum,
      data.subarray(1),
    );
    await refuses('is an Int32Array', frustum, Int32Array.from(data));
    await refuses('out has room for 9 elements; it must have room for 10', frustum, data, new Uint32Array(9));
    await refuses('overlaps', frustum, data, new Uint32Array(data.buffer));
    await refuses('frustum has length 16', math.mat4Identity(), data);
    await refuses(
      'frustum.planes[1] is [2, 0, 0, 1]',
      { planes: frustum.planes.with(1, [2, 0, 0, 1]) },
      data,
    );
  });
});

describe('recorded culls', () => {
  const spheres = shuffledSpheres(10_000);
  const views = [
    [1, 0, 0],
    [0, 0.3, 1],
  ].map((center) =>
    math.frustumFromMatrix(
      math.mat4Multiply(
        math.mat4PerspectiveDegReverseZ(60, 1, 0.1, Infinity),
        math.mat4LookAt([0, 0, 0], center, [0, 1, 0]),
      ),
    ),
  );
  const items = bufferOf(spheres);
  const newOut = () => ({ indices: bufferOf(40_000), visibleCount: bufferOf(4) });

  async function expectOwnResults(outs) {
    for (const [i, { indices, visibleCount }] of outs.entries()) {
      const [found] = new Uint32Array(await readBuffer(visibleCount));
      expect([...new Uint32Array(await readBuffer(indices), 0, found)]).toEqual(
        visibleIn(views[i], spheres, KINDS[0]),
      );
    }
  }

  test('two views on one encoder each get their own result', async () => {
    const outs = views.map(newOut);
    await submit((encoder) =>
      views.forEach((view, i) => compute.encode.cullSpheres(encoder, view, items, outs[i])),
    );
    await expectOwnResults(outs);
  });

  test('two encoders can be submitted in reverse order', async () => {
    const outs = views.map(newOut);
    const commands = views.map((view, i) => {
      const encoder = device.createCommandEncoder();
      compute.encode.cullSpheres(encoder, view, items, outs[i]);
      return encoder.finish();
    });
    for (const buffer of commands.reverse()) device.queue.submit([buffer]);
    await expectOwnResults(outs);
  });

  test('an encoder keeps its arguments while every other page of parameters is used over again', async () => {
    const outs = views.map(newOut);
    const held = device.createCommandEncoder();
    compute.encode.cullSpheres(held, views[0], items, outs[0]);
    for (let frame = 0; frame < 60; frame++) {
      // Each encoder takes a page of slots, however few it fills.
      const commands = Array.from({ length: 60 }, () => {
        const encoder = device.createCommandEncoder();
        compute.encode.cullSpheres(encoder, views[1], items, outs[1], { count: 0 });
        return encoder.finish();
      });
      device.queue.submit(commands);
      await submit((encoder) => compute.encode.cullSpheres(encoder, views[1], items, outs[1]));
      await device.queue.onSubmittedWorkDone();
    }
    device.queue.submit([held.finish()]);
    await expectOwnResults(outs);
  });
});
