// The forms of an argument mean the same to every operation and query, at every level.

import { frustumFromMatrix, mat4Identity } from 'twinmath';
import * as bulk from 'twinmath/bulk';
import { createCompute, SceneInstance } from 'twinmath/compute';
import * as shader from 'twinmath/wgsl';
import { describe, expect, test } from 'vitest';
import { callBulk, callCompute, runOnBuffers } from '../../../parity/runner/levels.ts';
import { packingOf } from '../../../src/arrays/packing.ts';
import { aabbUnion, vec3Add } from '../../../src/arrays/signatures.generated.ts';
import { RAYCAST_TRIANGLES } from '../../../src/operations/raycast/description.ts';
import { randomFloats } from '../support/data.ts';
import { bufferOf, compute, device, readBuffer, submit, watchDevice } from '../support/gpu.ts';
import { allSamples, onBuffers, onGpuArrays } from '../support/samples.ts';

/** More than one piece of copied elements. */
const COUNT = 2400;
/** Its bindings are so small that a call of that count takes several dispatches. */
const narrowDevice = watchDevice({ maxComputeWorkgroupsPerDimension: 2 }).device;
const narrow = createCompute(narrowDevice, { workgroupSize: 8 });

const LEVELS = {
  bulk: async (operation, args) => callBulk(operation, args),
  compute: (operation, args) => callCompute(compute, operation, args),
  encode: (operation, args) => runOnBuffers(device, narrow, operation, args, 6 * COUNT),
};

/** The samples that each level has, and how it runs them. A structure stands in for the dispatcher. */
const SAMPLES = {
  bulk: [allSamples, ({ onCpu }, args) => onCpu(args)],
  compute: [onGpuArrays, ({ operation, onGpu }, args) => callCompute(onGpu(device), operation, args)],
  encode: [
    onBuffers,
    ({ operation, onGpu }, args) =>
      runOnBuffers(
        device,
        onGpu === createCompute ? narrow : onGpu(narrowDevice),
        operation,
        args,
        6 * COUNT,
      ),
  ],
};

const picked = (data, width, elements) =>
  data.constructor.from(elements.flatMap((i) => [...data.subarray(i * width, (i + 1) * width)]));
const range = (count, map) => Array.from({ length: count }, (_, i) => map(i));

describe.each(Object.entries(LEVELS))('%s', (level, run) => {
  const [samples, runSample] = SAMPLES[level];
  test.each(samples)('$name takes indices, each and fields', async (sample) => {
    const { operation, argsFor, main } = sample;
    const args = argsFor(COUNT);
    const data = args[main];
    const { type } = operation.parameters[main];
    const { width } = packingOf(type);
    const order = range(COUNT, (i) => (i * 7919) % 1000);
    const third = data.subarray(0, (width * COUNT) / 3);
    const forms = [
      [{ data, indices: Uint32Array.from(order) }, order],
      [{ data: third, each: 3 }, range(COUNT, (i) => Math.floor(i / 3))],
      [
        { data, indices: Uint16Array.from(order.slice(0, COUNT / 2)), each: 2 },
        range(COUNT, (i) => order[i >> 1]),
      ],
    ];
    if (type.name === 'Aabb')
      forms.push([{ min: { data, stride: 6 }, max: { data, stride: 6, offset: 3 } }, range(COUNT, (i) => i)]);
    for (const [form, elements] of forms) {
      const expected = await runSample(sample, args.with(main, picked(data, width, elements)));
      expect(await runSample(sample, args.with(main, form))).toEqual(expected);
    }
  });

  test('a list repeats for as long as the other arguments last, or once if they all repeat', async () => {
    const twice = { data: Float32Array.of(1, 1, 1, 2, 2, 2), repeat: true };
    expect(await run(vec3Add, [new Float32Array(3 * 101), twice])).toEqual(
      Float32Array.from(range(303, (i) => 1 + (Math.floor(i / 3) % 2))),
    );
    expect([...(await run(vec3Add, [[1, 0, 0], twice]))]).toEqual([2, 1, 1, 3, 2, 2]);
    await expect(
      run(vec3Add, [new Float32Array(6), { data: new Float32Array(0), repeat: true }]),
    ).rejects.toThrow('b has 0 elements');
  });

  test('a field may be one value beside arrays', async () => {
    const boxes = { min: [0, 0, 0], max: Float32Array.of(1, 2, 3, 4, 5, 6) };
    const { min, max } = await run(aabbUnion, [boxes, { min: [-1, 0, 0], max: [2, 2, 2] }]);
    expect([...min, ...max]).toEqual([-1, 0, 0, -1, 0, 0, 2, 2, 3, 4, 5, 6]);
    await expect(run(aabbUnion, [{ ...boxes, stride: 4 }, boxes])).rejects.toThrow('unknown key "stride"');
    await expect(run(aabbUnion, [{ max: boxes.max }, boxes])).rejects.toThrow('a.min is undefined');
    await expect(run(aabbUnion, [{ ...boxes, min: new Float32Array(9) }, boxes])).rejects.toThrow(
      'a.max has 2 elements, but a.min has 3',
    );
  });

  test('triangles may share their vertices', async () => {
    const positions = randomFloats(3 * 500, -1, 1);
    const indices = Uint16Array.from(range(3 * COUNT, (i) => (i * i + (i % 3)) % 499));
    const rays = { origin: randomFloats(3 * 40, -1, 1, 2), direction: [0, 1, 0], tMin: 0, tMax: 9 };
    const hits = await run(RAYCAST_TRIANGLES, [rays, { positions, indices }]);
    expect(hits).toEqual(await run(RAYCAST_TRIANGLES, [rays, picked(positions, 3, [...indices])]));
    expect(hits.index.filter((index) => index !== bulk.NO_HIT).length).toBeGreaterThan(10);
    await expect(run(RAYCAST_TRIANGLES, [rays, { positions, indices: indices.subarray(1) }])).rejects.toThrow(
      'triangles.indices has',
    );
    await expect(run(RAYCAST_TRIANGLES, [rays, { positions, index: indices }])).rejects.toThrow(
      'the nearest is "indices"',
    );
  });

  test('an index out of range throws on arrays, and reads the last element on buffers', async () => {
    const pending = run(vec3Add, [
      { data: Float32Array.of(1, 2, 3, 4, 5, 6), indices: Uint32Array.of(0, 2, 0xffffffff) },
      [0, 0, 0],
    ]);
    if (level === 'encode') expect([...(await pending)]).toEqual([1, 2, 3, 4, 5, 6, 4, 5, 6]);
    else await expect(pending).rejects.toThrow('vec3Add: a.indices[1] is 2; it must be below 2');
  });

  test.each([
    [{ each: 0 }, 'a.each is 0'],
    [{ each: 1.5 }, 'a.each is 1.5'],
    [{ repeat: 3 }, 'a.repeat is 3; it must be a boolean'],
    [{ indices: 'abc' }, 'a.indices is "abc"'],
    [{ stride: 4 }, /must be a multiple of 4|ends inside a vec3f/],
  ])('%o is refused', async (keys, message) => {
    await expect(run(vec3Add, [{ data: new Float32Array(6), ...keys }, [0, 0, 0]])).rejects.toThrow(message);
  });
});

test('what one call returns, the next accepts, also as its own output', async () => {
  const frustum = frustumFromMatrix(mat4Identity());
  const matrices = bulk.mat4FromTranslation(Float32Array.of(0, 0, 0, 9, 0, 0, 0, 1, 0));
  const boxes = bulk.aabbTransform(matrices, { min: [0, 0, 0], max: [1, 1, 1] });
  const visible = bulk.cullAabbs(frustum, boxes);
  expect([...visible]).toEqual([0, 2]);
  expect(await compute.cullAabbs(frustum, boxes)).toEqual(visible);
  expect([...bulk.boundsOfPoints({ data: boxes.max, indices: visible }).max]).toEqual([1, 2, 1]);
  bulk.aabbTransform(matrices, boxes, boxes);
  expect([...boxes.min]).toEqual([0, 0, 0, 18, 0, 0, 0, 2, 0]);
});

test('an output may not replace data that is gathered from', async () => {
  const data = new Float32Array(6);
  expect(() => bulk.vec3Negate({ data, indices: [1, 0] }, data)).toThrow('out overlaps v;');
  const buffer = bufferOf(data);
  const record = (encoder) =>
    compute.encode.map(encoder, shader.vec3Negate, [{ buffer, indices: bufferOf(8) }], buffer);
  await expect(submit(record)).rejects.toThrow('out overlaps v;');
});

test('the type decides whether an object is a struct or a view', async () => {
  const pair = shader.defineSnippet`struct Pair { data: f32, weight: f32 }`;
  const split = shader.defineSnippet`fn split(x: f32) -> ${pair} { return Pair(x, 2 * x); }`;
  const sum = shader.defineSnippet`fn sum(p: ${pair}) -> f32 { return p.data + p.weight; }`;
  const pairs = await compute.map(split, [Float32Array.of(1, 2)]);
  expect(pairs).toEqual({ data: Float32Array.of(1, 2), weight: Float32Array.of(2, 4) });
  expect([...(await compute.map(sum, [pairs]))]).toEqual([3, 6]);
  await expect(compute.map(sum, [{ data: pairs.data }])).rejects.toThrow('p.weight is undefined');

  const make = shader.defineSnippet`fn make(i: u32) -> ${SceneInstance} { var s = SceneInstance(); s.data = i; s.radius = 0.5; s.cell.x = -1; return s; }`;
  const read = shader.defineSnippet`fn read(s: ${SceneInstance}) -> f32 { return f32(s.data) + s.radius + f32(s.cell.x); }`;
  const instances = await compute.map(make, [Uint32Array.of(5, 6)]);
  expect([...instances.data]).toEqual([5, 6]);
  expect([...(await compute.map(read, [instances]))]).toEqual([4.5, 5.5]);

  const held = shader.defineSnippet`fn held(x: f32) -> Held { return Held(x, 2 * x); } struct Held { buffer: f32, size: f32 }`;
  const out = { buffer: bufferOf(4), size: bufferOf(4) };
  await submit((encoder) => compute.encode.map(encoder, held, [3], out));
  expect(new Float32Array(await readBuffer(out.size))[0]).toBe(6);
});

test('single values are copied at the call', async () => {
  const matrix = mat4Identity();
  const pending = compute.map(shader.mat4TransformPoint, [matrix, new Float32Array(3 * 70_000)]);
  matrix[12] = 5;
  expect(new Set(await pending)).toEqual(new Set([0]));
});

test('a buffer that ends inside an element is refused, unless a count leaves that part out', async () => {
  const record = (name, ...args) => submit((encoder) => compute.encode[name](encoder, ...args));
  const [points, out] = [bufferOf(Float32Array.of(1, 2, 3, 4, 5, 6, 7, 8)), bufferOf(64)];
  await expect(record('boundsOfPoints', points, out)).rejects.toThrow(
    'points has 32 bytes, which ends inside a vec3f of 12; give its stride or its size',
  );
  await expect(record('map', shader.mat4Transpose, [bufferOf(48)], out)).rejects.toThrow(
    'ends inside a mat4x4f',
  );
  await record('boundsOfPoints', points, out, { count: 2 });
  expect([...new Float32Array(await readBuffer(out), 0, 6)]).toEqual([1, 2, 3, 4, 5, 6]);
  await expect(compute.boundsOfPoints([1, 2, 3], undefined, { count: 2 })).rejects.toThrow(
    'boundsOfPoints: options has the unknown key "count"',
  );
});
