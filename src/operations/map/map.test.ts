// `bulk` and `compute.map` take the same arguments and give the same answers.

import * as math from 'twinmath';
import * as bulk from 'twinmath/bulk';
import { createCompute } from 'twinmath/compute';
import * as shader from 'twinmath/wgsl';
import { describe, expect, test } from 'vitest';
import { randomFloats } from '../../../harness/tests/support/data.ts';
import { expectClose } from '../../../harness/tests/support/close.ts';
import { bufferOf, compute, device, readBuffer, submit } from '../../../harness/tests/support/gpu.ts';

const affine = math.mat4FromRotationTranslationScale([0.2, 0.4, 0.4, 0.8], [1, 2, 3], [2, 3, 5]);
const projective = math.mat4PerspectiveDegWebGPU(60, 1, 0.1, 100);

function transformed(m, points) {
  const out = new Float32Array(points.length);
  for (let at = 0; at < points.length; at += 3)
    math.mat4TransformPoint(m, points.subarray(at, at + 3), out.subarray(at, at + 3));
  return out;
}

describe.each([
  { name: 'bulk', run: async (name, args, out) => bulk[name](...args, out) },
  { name: 'map', run: (name, args, out) => compute.map(shader[name], args, out) },
])('$name', ({ run }) => {
  test.each([0, 1, 3, 31, 32, 35, 5003])('transforms %i points, wherever they are', async (count) => {
    const points = randomFloats(3 * count, 1, 2);
    if (count > 2) points[8] = 0;
    for (const m of [affine, projective]) {
      const expected = transformed(m, points);
      expectClose(await run('mat4TransformPoint', [m, points]), expected, 1e-5);
      const arena = bulk.createArena(24 * count + 64);
      const [input, output] = [arena.float32(3 * count), arena.float32(3 * count + 4).fill(7)];
      input.set(points);
      expectClose(await run('mat4TransformPoint', [m, input], output), [...expected, 7, 7, 7, 7], 1e-5);
      expectClose(await run('mat4TransformPoint', [m, input], new Float32Array(3 * count)), expected, 1e-5);
      expectClose(await run('mat4TransformPoint', [m, input], input), expected, 1e-5);
    }
  });

  test('works in place on an interleaved vertex buffer, and leaves the rest alone', async () => {
    const data = randomFloats(8 * 301, -1, 1);
    const expected = data.slice();
    for (let at = 2; at < data.length; at += 8)
      expected.set(math.mat4TransformPoint(affine, data.subarray(at, at + 3)), at);
    const positions = { data, stride: 8, offset: 2 };
    expect(await run('mat4TransformPoint', [affine, positions], positions)).toBe(positions);
    expectClose(data, expected, 1e-5);
  });

  test('broadcasts single values, and gives a struct as an array per field', async () => {
    const ray = { origin: [-2, 0.5, 0.5], direction: [1, 0, 0], tMin: 0, tMax: Infinity };
    expect(await run('rayIntersectAabb', [ray, [0, 0, 0, 1, 1, 1, 0, 2, 0, 1, 3, 1]])).toEqual({
      hit: Uint32Array.of(1, 0),
      t: Float32Array.of(2, math.F32_MAX),
      tExit: Float32Array.of(3, math.F32_MAX),
    });
    expectClose(await run('scalarAtan2', [[0, 1], 1]), [0, Math.PI / 4]);
    expectClose(await run('mat4Identity', [], new Float32Array(32)), [
      ...math.mat4Identity(),
      ...math.mat4Identity(),
    ]);
  });

  test('names the cause of misuse, and writes nothing', async () => {
    const points = new Float32Array(12).fill(1);
    const out = new Float32Array(12).fill(7);
    const refuses = (message, args, given = out) =>
      expect(run('quatRotateVec3', args, given)).rejects.toThrow(message);
    await refuses('quatRotateVec3: v has 4 elements, but q has 2', [new Float32Array(8), points]);
    await refuses('q has length 3; it must be a multiple of 4', [[0, 0, 1], points]);
    await refuses('q[3] is "1"; it must be a number', [[0, 0, 0, '1'], points]);
    await refuses('v is a Uint32Array of length 3; it must be a Float32Array', [
      [0, 0, 0, 1],
      new Uint32Array(3),
    ]);
    await refuses('v is undefined', [[0, 0, 0, 1], undefined]);
    await refuses('v.stride is 2; it must be a whole number from 3', [
      [0, 0, 0, 1],
      { data: points, stride: 2 },
    ]);
    await refuses('out has room for 3 elements', [[0, 0, 0, 1], points], out.subarray(1));
    await refuses('out overlaps v;', [[0, 0, 0, 1], out.subarray(0, 9)], out.subarray(3));
    expect(out).toEqual(new Float32Array(12).fill(7));
  });
});

describe('map on buffers', () => {
  test('computes more elements than 65,535 workgroups hold', async () => {
    const count = 4_194_241;
    const narrow = createCompute(device, { workgroupSize: 64 });
    const buffer = bufferOf(new Uint32Array(count).map((_, i) => i));
    await submit((encoder) =>
      narrow.encode.map(
        encoder,
        shader.defineSnippet`fn next(x: u32) -> u32 { return x + 1; }`,
        [buffer],
        buffer,
      ),
    );
    expect(new Uint32Array(await readBuffer(buffer)).findIndex((value, i) => value !== i + 1)).toBe(-1);
    narrow.destroy();
    buffer.destroy();
  });

  test('spans a buffer that is larger than one binding', async () => {
    const [count, stride] = [140_000, 1024];
    const buffer = bufferOf(count * stride);
    const out = bufferOf(4 * count);
    const codes = new Uint32Array(count).map((_, i) => i % 0x7c00);
    await submit((encoder) => {
      compute.encode.map(encoder, shader.halfToFloat, [bufferOf(codes)], { buffer, offset: 12, stride });
      compute.encode.map(encoder, shader.floatToHalf, [{ buffer, offset: 12, stride }], out);
    });
    expect(new Uint32Array(await readBuffer(out)).findIndex((code, i) => code !== codes[i])).toBe(-1);
    buffer.destroy();
  });

  test('works in place on two attributes of an interleaved vertex buffer', async () => {
    const data = randomFloats(8 * 301, -1, 1);
    const buffer = bufferOf(data);
    const turn = [0.2, 0.4, 0.4, 0.8];
    const [positions, normals] = [0, 12].map((offset) => ({ buffer, offset, stride: 32 }));
    await submit((encoder) => {
      compute.encode.map(encoder, shader.quatRotateVec3, [turn, normals], normals);
      compute.encode.map(encoder, shader.vec3AddScaled, [positions, normals, 0.5], positions);
    });
    for (let at = 0; at < data.length; at += 8) {
      const [position, normal] = [data.subarray(at, at + 3), data.subarray(at + 3, at + 6)];
      math.vec3AddScaled(position, math.quatRotateVec3(turn, normal, normal), 0.5, position);
    }
    expectClose(new Float32Array(await readBuffer(buffer)), data);
  });

  test("runs a user's function, with their structs and our functions", async () => {
    const step = shader.defineSnippet`
      fn step(/* a (nested /* comment */) */ particle: Particle, i: Turn) -> Particle {
        return Particle(${shader.quatRotateVec3}(i, particle.position), particle.age + 1.0);
      }
      alias Turn = vec4<f32>;
      struct Particle { @align(16) position: vec3f, age: f32 }`;
    const particles = bufferOf(Float32Array.of(1, 2, 3, 0, 4, 5, 6, 9));
    await submit((encoder) => compute.encode.map(encoder, step, [particles, [0, 1, 0, 0]], particles));
    expect([...new Float32Array(await readBuffer(particles))]).toEqual([-1, 2, -3, 1, -4, 5, -6, 10]);
  });
});

test('an arena refuses what it cannot hold', () => {
  const arena = bulk.createArena(64);
  arena.float32(9);
  expect(arena.available).toBe(16);
  expect(() => arena.uint32(5)).toThrow('at most 4');
  expect(() => bulk.createArena(2 ** 31)).toThrow('createArena: bytes is 2147483648');
});
