// The forms that users' data really comes in, on the CPU and the GPU.

import * as bulk from 'twinmath/bulk';
import * as shader from 'twinmath/wgsl';
import { describe, expect, test } from 'vitest';
import { randomFloats } from '../../harness/tests/support/data.ts';
import { compute } from '../../harness/tests/support/gpu.ts';

const SIDES = {
  bulk: async (name, args, out) => bulk[name](...args, out),
  compute: (name, args, out) =>
    name in compute ? compute[name](...args, out) : compute.map(shader[name], args, out),
};

const positions = randomFloats(3 * 240, -1, 1);
const origin = randomFloats(3 * 50, -1, 1, 2);
const direction = randomFloats(3 * 50, -1, 1, 3);
const rays = { origin, direction, tMin: 0, tMax: Infinity };

describe.each(Object.entries(SIDES))('%s', (_, run) => {
  test('indices may be 8 bits wide', async () => {
    const indices = Uint8Array.from({ length: 300 }, (_, i) => (i * 37) % 240);
    for (const [name, argsWith] of [
      ['vec3Negate', (indices) => [{ data: positions, indices }]],
      [
        'boundsOfPoints',
        (indices) => [{ data: positions, indices: { data: indices, offset: 1, stride: 50 } }],
      ],
      ['raycastTriangles', (indices) => [rays, { positions, indices }]],
    ])
      expect(await run(name, argsWith(indices))).toEqual(
        await run(name, argsWith(Uint32Array.from(indices))),
      );
    await expect(run('vec3Negate', [{ data: positions, indices: Uint8Array.of(240) }])).rejects.toThrow(
      'v.indices[0] is 240; it must be below 240',
    );
    await expect(run('vec3Negate', [{ data: positions, indices: Int8Array.of(1) }])).rejects.toThrow(
      'it must be a Uint32Array or a Uint16Array or a Uint8Array',
    );
  });

  test.each([null, undefined])('indices of %s are no indices', async (indices) => {
    expect(await run('vec3Negate', [{ data: positions, indices }])).toEqual(positions.map((x) => -x));
    const padded = Float32Array.from({ length: 4 * 240 }, (_, i) => positions[i - (i >> 2)]);
    for (const count of [240, 3]) {
      const packed = positions.subarray(0, 3 * count);
      const hits = await run('raycastTriangles', [rays, packed]);
      for (const vertices of [packed, { data: padded.subarray(0, 4 * count), stride: 4 }])
        expect(await run('raycastTriangles', [rays, { positions: vertices, indices }])).toEqual(hits);
    }
    await expect(
      run('raycastTriangles', [rays, { positions: positions.subarray(3), indices }]),
    ).rejects.toThrow('triangles.positions has 239 vertices; without indices, it must have a multiple of 3');
  });

  test('a ray with no range covers all that lies ahead', async () => {
    const hits = await run('raycastTriangles', [{ origin, direction }, positions]);
    expect(hits).toEqual(await run('raycastTriangles', [rays, positions]));
    expect(hits.index.filter((index) => index !== bulk.NO_HIT).length).toBeGreaterThan(10);

    const ray = { origin: [0, 0, 0], direction: [0, 0, 1] };
    const spheres = Float32Array.of(0, 0, -5, 1, 0, 0, 5, 1, 0, 0, 1e6, 1);
    const hitsOf = async (given) => [...(await run('rayIntersectSphere', [given, spheres])).hit];
    expect(await hitsOf(ray)).toEqual([0, 1, 1]);
    expect(await hitsOf({ ...ray, tMax: 9 })).toEqual([0, 1, 0]);
    expect(await hitsOf({ ...ray, tMin: 9 })).toEqual([0, 0, 1]);
    await expect(hitsOf({ ...ray, tmax: 9 })).rejects.toThrow('the nearest is "tMax"');
    await expect(hitsOf({ ...ray, tMax: null })).rejects.toThrow('ray.tMax is null');
    await expect(hitsOf({ origin: [0, 0, 0] })).rejects.toThrow('ray.direction is undefined');
  });

  test.each([
    ['rayIntersectSphere', [rays, [0, 0, 0, 1]]],
    ['aabbUnion', [{ min: [0, 0, 0], max: [0, 0, 0] }, randomFloats(6 * 9000, -1, 1)]],
    ['raycastTriangles', [rays, positions]],
    ['boundsOfPoints', [positions]],
    ['boundsOfGroups', [{ min: positions, max: [2, 2, 2] }, 7]],
  ])('%s writes only the fields that out has', async (name, args) => {
    const whole = await run(name, args);
    for (const [field, values] of Object.entries(whole)) {
      const out = { [field]: new values.constructor(values.length) };
      expect(await run(name, args, out)).toBe(out);
      expect(out).toEqual({ [field]: values });
    }
    await expect(run(name, args, {})).rejects.toThrow(`${name}: out has no field to write to`);
    await expect(run(name, args, { ...whole, other: positions })).rejects.toThrow('unknown key "other"');
  });
});
