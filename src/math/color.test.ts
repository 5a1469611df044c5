import { Color } from 'three';
import * as math from 'twinmath';
import { Random } from 'twinmath/parity';
import { describe, expect, test } from 'vitest';
import { batchSides, differences, largestOf, listOf } from '../../harness/tests/support/batches.ts';
import { expectClose } from '../../harness/tests/support/close.ts';
import { bufferOf, device, readBuffer, submit } from '../../harness/tests/support/gpu.ts';

const random = new Random(1);
const colors = listOf(20_000, () => {
  const size = random.magnitude(1e-8, 64000);
  return listOf(3, () => Math.fround(size * random.between(0, 1)));
});

/** What the GPU's texture unit reads from these texels. */
async function sampleTexels(format, codes) {
  const COPY_DST_AND_BINDING = 0x2 | 0x4;
  const texture = device.createTexture({ format, size: [codes.length], usage: COPY_DST_AND_BINDING });
  device.queue.writeTexture({ texture }, Uint32Array.from(codes), {}, [codes.length]);
  const code = `
    @group(0) @binding(0) var texels: texture_2d<f32>;
    @group(0) @binding(1) var<storage, read_write> out: array<vec4f>;
    @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
      out[id.x] = textureLoad(texels, id.xy, 0);
    }`;
  const pipeline = device.createComputePipeline({
    layout: 'auto',
    compute: { module: device.createShaderModule({ code }) },
  });
  const buffer = bufferOf(16 * codes.length);
  const entries = [texture.createView(), { buffer }].map((resource, binding) => ({ binding, resource }));
  await submit((encoder) => {
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(codes.length);
    pass.end();
  });
  const floats = new Float32Array(await readBuffer(buffer));
  texture.destroy();
  buffer.destroy();
  return codes.map((_, i) => [...floats.subarray(4 * i, 4 * i + 4)]);
}

test.each([
  ['rg11b10ufloat', 'Rg11b10', () => math.packRg11b10(random.pick(colors))],
  ['rgb9e5ufloat', 'Rgb9e5', () => random.u32()],
  ['rgb10a2unorm', 'Rgb10a2', () => random.u32()],
  ['rgba8unorm', 'Unorm4x8', () => random.u32()],
  ['rgba8snorm', 'Snorm4x8', () => random.u32()],
])('a %s texture reads the codes of %s as we do', async (format, name, draw) => {
  const codes = listOf(2048, draw);
  const texels = await sampleTexels(format, codes);
  const error = (code, i) =>
    largestOf(math[`unpack${name}`](code), (x, k) => Math.abs(x - texels[i][k]) / (Math.abs(x) || 1));
  expect(largestOf(codes, error)).toBeLessThan(1e-4);
});

describe.each(batchSides)('on the $name', ({ each }) => {
  test.each([
    ['Rg11b10', [1, 0.5, 2], 0x801c03c0, [1, 0.5, 2]],
    ['Rg11b10', [1 + 2 ** -7, 1 + 3 * 2 ** -7, -1], 0x001e13c0, [1, 1 + 2 ** -5, 0]],
    ['Rg11b10', [1e9, Infinity, 65000], 0xf7fdffbf, [65024, 65024, 64512]],
    ['Rgb9e5', [1, 0.5, 0.25], 0x81010100, [1, 0.5, 0.25]],
    ['Rgb9e5', [511.5, 1, -1], 0xc8000300, [512, 2, 0]],
    ['Rgb9e5', [1e9, Infinity, 65408], 0xffffffff, [65408, 65408, 65408]],
  ])('%s of %j has its known code', async (format, rgb, code, restored) => {
    expect(await each(`pack${format}`, [rgb])).toEqual([code]);
    expect(await each(`unpack${format}`, [code])).toEqual([restored]);
  });

  test.each([
    ['Rg11b10', (rgb, k) => Math.max(rgb[k], 2 ** -14) * 2 ** (k === 2 ? -6 : -7)],
    ['Rgb9e5', (rgb) => Math.max(Math.max(...rgb) / 511, 2 ** -25)],
  ])('%s comes close to its worst error and no further, and repacks the same', async (format, bound) => {
    const codes = await each(`pack${format}`, colors);
    const restored = await each(`unpack${format}`, codes);
    const worst = largestOf(colors, (rgb, i) =>
      largestOf(rgb, (x, k) => Math.abs(restored[i][k] - x) / bound(rgb, k)),
    );
    expect(worst).toBeLessThanOrEqual(1);
    expect(worst).toBeGreaterThan(0.95);
    expect(differences(await each(`pack${format}`, restored), codes)).toEqual([]);
  });

  test('sRGB has its known values, mirrored below 0 and unclamped above 1', async () => {
    const encoded = [0, 0.04, 0.5, 1, -0.5, 2];
    const linear = [0, 0.0030959752, 0.2140411405, 1, -0.2140411405, 4.9538457516];
    expectClose(await each('srgbToLinear', encoded), linear);
    expectClose(await each('linearToSrgb', linear), encoded);
  });

  test('every 8-bit sRGB level agrees with three.js, and survives the round trip', async () => {
    const levels = listOf(256, (i) => i / 255);
    const linear = await each('srgbToLinear', levels);
    expectClose(
      linear,
      levels.map((x) => new Color(x, x, x).convertSRGBToLinear().r),
    );
    expectClose(await each('linearToSrgb', linear), levels);
  });
});

test('white stays exactly white', () => {
  expect([math.srgbToLinear(1), math.linearToSrgb(1)]).toEqual([1, 1]);
});

test.each(['packRg11b10', 'packRgb9e5'])('%s packs NaN as 0, and keeps its neighbours', (name) => {
  expect(math[name]([NaN, 3, 2])).toBe(math[name]([0, 3, 2]));
});
