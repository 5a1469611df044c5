import { createPointGrid, precompile } from 'twinmath/compute';
import { describe, expect, test } from 'vitest';
import { randomFloats } from '../../../harness/tests/support/data.ts';
import { bufferOf, device, submit, watchDevice } from '../../../harness/tests/support/gpu.ts';
import { faultInListing, listersOf } from '../../../parity/operations/shared/neighbours.ts';

const grid = createPointGrid(device, { capacity: 70_000 });
const listerFor = listersOf(device, grid);
const cloud = randomFloats(3 * 500, -1, 1);
const MOST = 200;

/** What searches around the centers find, after `build` on the same encoder. */
async function listAfter(build, centers = cloud, listers = listerFor) {
  const lister = listers(centers, MOST);
  await submit((encoder) => [build(encoder), lister.record(encoder)]);
  return lister.finish();
}
const indicesOf = ({ visits }) => visits.map((list) => list.map(({ index }) => index));

test('a grid is empty before its first build, and after one of no points', async () => {
  const fresh = createPointGrid(device, { capacity: 500 });
  const listers = listersOf(device, fresh);
  const points = bufferOf(cloud);
  for (const empty of [
    () => {},
    (encoder) => fresh.build(encoder, bufferOf(0), 1),
    (encoder) => fresh.build(encoder, points, 1, { count: 0 }),
    (encoder) => fresh.build(encoder, points, 1, { countBuffer: bufferOf(4) }),
  ]) {
    expect(
      faultInListing(await listAfter(empty, cloud, listers), new Float32Array(), cloud, 1),
    ).toBeUndefined();
    await submit((encoder) => fresh.build(encoder, points, 1));
  }
});

test.each([1, 2, 3, 32_768, 70_000])('%i points, a million from the origin', async (count) => {
  const points = randomFloats(3 * count, 1e6, 1e6 + Math.cbrt(count) / 2);
  const centers = points.slice(-300);
  const listing = await listAfter((encoder) => grid.build(encoder, bufferOf(points), 0.7), centers);
  expect(faultInListing(listing, points, centers, 0.7)).toBeUndefined();
});

test('the order of the visits depends on neither the run, the capacity nor the other points', async () => {
  const crowd = Float32Array.of(...cloud, ...randomFloats(60_000, 5, 50), NaN, 0, 0);
  const small = createPointGrid(device, { capacity: 500 });
  const alone = await listAfter(
    (encoder) => small.build(encoder, bufferOf(cloud), 0.4),
    cloud,
    listersOf(device, small),
  );
  const among = await listAfter((encoder) => grid.build(encoder, bufferOf(crowd), 0.4));
  expect(indicesOf(among)).toEqual(indicesOf(alone));
});

test('points may be interleaved or chosen by indices, and a countBuffer may be past the count', async () => {
  const expected = indicesOf(await listAfter((encoder) => grid.build(encoder, bufferOf(cloud), 0.3)));
  const records = Float32Array.from({ length: 8 * 500 }, (_, at) => cloud[3 * (at >> 3) + (at % 8) - 4]);
  const reversed = cloud.map((_, at) => cloud[cloud.length - 3 - at + 2 * (at % 3)]);
  const indices = bufferOf(Uint32Array.from({ length: 500 }, (_, i) => 499 - i));
  for (const [points, options] of [
    [{ buffer: bufferOf(records), offset: 16, stride: 32 }],
    [{ buffer: bufferOf(reversed), indices }],
    [bufferOf(cloud), { countBuffer: bufferOf(Uint32Array.of(0xffffffff)) }],
  ])
    expect(indicesOf(await listAfter((encoder) => grid.build(encoder, points, 0.3, options)))).toEqual(
      expected,
    );
});

test('a build that takes many dispatches is the same', async () => {
  const narrow = createPointGrid(watchDevice({ maxComputeWorkgroupsPerDimension: 2 }).device, {
    capacity: 5000,
  });
  const points = randomFloats(3 * 5000, -2, 2);
  const countBuffer = bufferOf(Uint32Array.of(4001));
  const build = (encoder) => narrow.build(encoder, bufferOf(points), 0.3, { countBuffer });
  const listing = await listAfter(build, cloud, listersOf(device, narrow));
  expect(faultInListing(listing, points.subarray(0, 3 * 4001), cloud, 0.3)).toBeUndefined();
});

test.each(['one encoder', 'encoders submitted backwards'])(
  'each search sees its own build, on %s',
  async (how) => {
    const shared = how === 'one encoder' && device.createCommandEncoder();
    const frames = [100, 500, 7].map((count, i) => {
      const [points, radius] = [randomFloats(3 * count, -1, 1, i + 2), 0.2 * (i + 1)];
      const [encoder, lister] = [shared || device.createCommandEncoder(), listerFor(cloud, MOST)];
      grid.build(encoder, bufferOf(points), radius);
      lister.record(encoder);
      return { points, radius, encoder, lister };
    });
    const encoders = [...new Set(frames.map(({ encoder }) => encoder))].toReversed();
    await submit(() => device.queue.submit(encoders.map((encoder) => encoder.finish())));
    for (const { points, radius, lister } of frames)
      expect(faultInListing(await lister.finish(), points, cloud, radius)).toBeUndefined();
  },
);

test('after precompile nothing is compiled, after a frame nothing is made, and destroy() frees all', async () => {
  const { device: watched, made, alive } = watchDevice();
  const own = createPointGrid(watched, { capacity: 500 });
  const [points, countBuffer] = [bufferOf(cloud), bufferOf(Uint32Array.of(400))];
  const frame = (radius) => (encoder) => own.build(encoder, points, radius, { countBuffer });
  await precompile(watched, frame(1));
  await submit(frame(1));
  const first = { ...made, createCommandEncoder: 0 };
  for (const radius of [0.1, 7, 1e-3]) await submit(frame(radius));
  expect({ ...made, createCommandEncoder: 0 }).toEqual(first);
  expect(made.createComputePipeline).toBeUndefined();
  own.destroy();
  expect(alive.size).toBe(0);
  expect(() => frame(1)(device.createCommandEncoder())).toThrow('build: destroy() was called');
});

test('a countBuffer leaves every large dispatch to the GPU', () => {
  const direct = new Set();
  const ignore = () => {};
  const pass = {
    setPipeline: ignore,
    setBindGroup: ignore,
    dispatchWorkgroupsIndirect: ignore,
    end: ignore,
    dispatchWorkgroups: (workgroups) => direct.add(workgroups),
  };
  const encoder = Object.assign(device.createCommandEncoder(), { beginComputePass: () => pass });
  grid.build(encoder, bufferOf(12 * 70_000), 1, { countBuffer: bufferOf(4) });
  // The sort sums its counts with a workgroup for each digit, whatever the room.
  expect(direct).toEqual(new Set([1, 256]));
});

describe('refuses', () => {
  const build = (...args) => grid.build(device.createCommandEncoder(), ...args);

  test.each([0, -1, NaN, Infinity, 1e-20, '1', undefined])('a radius of %s', (radius) => {
    expect(() => build(bufferOf(12), radius)).toThrow(/build: radius is .*from 1e-15 to 1e\+15/);
  });

  test.each([
    [() => createPointGrid(device), 'createPointGrid: options is'],
    [() => createPointGrid(device, { capacity: 1.5 }), 'createPointGrid: capacity is 1.5'],
    [() => createPointGrid({}, { capacity: 1 }), 'it must be a GPUDevice'],
    [() => createPointGrid(device, { capacity: 2 ** 22 + 1 }), 'a capacity of 4194305 takes'],
    [() => build(bufferOf(12 * 70_001), 1), "has 70001 elements; the grid's capacity is 70000"],
    [() => build(bufferOf(16), 1), 'ends inside a vec3f'],
    [() => build(cloud, 1), 'it must be a GPUBuffer'],
    [() => build(bufferOf(24), 1, { count: 3 }), 'build: points has'],
    [() => grid.build(device, bufferOf(12), 1), 'it must be a GPUCommandEncoder'],
    [() => grid.snippets('0) @binding(1'), 'snippets: group is'],
  ])('misuse %#', (call, message) => {
    expect(call).toThrow(message);
  });
});
