import { describe, expect, test } from 'vitest';
import { requestAdapter } from 'twinmath/node';
import { defineKernelMirror, domains, formatReport, runParity, scales, tolerances } from 'twinmath/parity';
import { device } from '../../harness/tests/support/gpu.ts';
import { exact, fails, list, passes, rounded, tripled } from '../../harness/tests/support/kernels.ts';

describe('textures', () => {
  const copy = (
    format,
    type,
    channels,
    draw,
    size = { width: 3, height: 5 },
    shape = '2d',
    at = 'id.xy',
  ) => ({
    code: `@group(0) @binding(0) var input: texture_${shape}<${type}>;
      @group(0) @binding(1) var output: texture_storage_${shape}<${format}, write>;
      @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
        textureStore(output, ${at}, textureLoad(input, ${at}, 0));
      }`,
    bindings(random) {
      const texel = () => (channels === 1 ? draw(random) : list(channels, () => draw(random)));
      return {
        input: {
          format,
          ...size,
          texels: list(
            Object.values(size).reduce((a, b) => a * b),
            texel,
          ),
        },
      };
    },
    workgroups: Object.values(size),
    reference: ({ input }) => ({ output: input }),
    tolerance: exact,
  });
  const volume = { width: 2, height: 3, depthOrArrayLayers: 4 };

  test.each([
    ['rgba8snorm', 'f32', 4, domains.between(-1, 1)],
    ['rgba16float', 'f32', 4, domains.floats(0.01, 100)],
    ['r32float', 'f32', 1, domains.floats()],
    ['rgba8sint', 'i32', 4, domains.integers(-128, 127)],
    ['rg32uint', 'u32', 2, domains.u32s],
    ['r32sint', 'i32', 1, domains.integers(-9, 9), { width: 70 }, '1d', 'id.x'],
    ['rgba16uint', 'u32', 4, domains.integers(0, 65535), volume, '3d', 'id'],
    ['rgba8unorm', 'f32', 4, domains.between(0, 1), volume, '2d_array', 'id.xy, id.z'],
  ])('a copy in %s passes, and fails where it stops short', async (...args) => {
    const changes = copy(...args);
    await passes(changes);
    await fails(
      { ...changes, workgroups: changes.workgroups.with(0, 1) },
      /output\(1, 0(, 0)?\).* still holds poison/,
    );
  });

  test('rounding to the format is allowed for, and one step more is not', async () => {
    const changes = copy('rgba8unorm', 'f32', 4, domains.between(0, 1));
    const brightened = (bias) => ({
      ...changes,
      code: changes.code.replace('0));', `0) * 1.37 + ${bias});`),
      reference: ({ input }) => ({
        output: { ...input, texels: input.texels.map((texel) => texel.map((c) => c * 1.37)) },
      }),
      tolerance: rounded,
    });
    await passes(brightened('0'));
    await fails(brightened('1.0 / 255'), /error .* in output\(\d, \d\)\[\d]/);
  });

  test.each([
    ['rgba8unorm', 'floor', 255],
    ['rgba8unorm', 'ceil', 255],
    ['rgba8snorm', 'trunc', 127],
  ])('a store to %s may round as %s does, as Vulkan allows', (format, round, most) => {
    const changes = copy(format, 'f32', 4, domains.between(most === 255 ? 0 : -1, 1));
    return passes({
      ...changes,
      code: changes.code.replace(/(textureLoad.*)\);/, `${round}($1 * 0.73 * ${most}) / ${most});`),
      reference: ({ input }) => ({
        output: { ...input, texels: input.texels.map((texel) => texel.map((c) => c * 0.73)) },
      }),
      tolerance: rounded,
    });
  });

  test('a storage texture may be read and written', () =>
    passes({
      code: `@group(0) @binding(0) var image: texture_storage_2d<r32float, read_write>;
        @compute @workgroup_size(4, 4) fn main(@builtin(global_invocation_id) id: vec3u) {
          textureStore(image, id.xy, 3 * textureLoad(image, id.xy));
        }`,
      bindings: (random) => ({ image: { width: 4, height: 4, texels: tripled.bindings(random).input } }),
      reference: ({ image }) => ({ image: { ...image, texels: image.texels.map((x) => 3 * x) } }),
    }));

  test('a cube in bgra8unorm is sampled, on a compatibility-mode device too', async () => {
    const top = defineKernelMirror({
      code: `@group(0) @binding(0) var sky: texture_cube<f32>; @group(0) @binding(1) var nearest: sampler;
        @group(0) @binding(2) var<storage, read_write> output: vec4f;
        @compute @workgroup_size(1) fn main() { output = textureSampleLevel(sky, nearest, vec3f(0, 1, 0), 0); }`,
      bindings: (random) => ({
        sky: {
          format: 'bgra8unorm',
          width: 1,
          depthOrArrayLayers: 6,
          texels: list(6, () => list(4, () => random.between(0, 1))),
        },
        nearest: {},
      }),
      workgroups: 1,
      reference: ({ sky }) => ({ output: sky.texels[2] }),
      tolerance: rounded,
    });
    const compatible = await (await requestAdapter({ featureLevel: 'compatibility' })).requestDevice();
    for (const each of [device, compatible])
      expect(formatReport(await runParity(each, [top], { cases: 256 }))).toMatch(/^1 of 1 agree/);
    compatible.destroy();
  });

  test('a linear sampler filters', () =>
    passes({
      code: `@group(0) @binding(0) var image: texture_2d<f32>; @group(0) @binding(1) var linear: sampler;
        @group(0) @binding(2) var<storage, read_write> output: f32;
        @compute @workgroup_size(1) fn main() { output = textureSampleLevel(image, linear, vec2f(0.5), 0).r; }`,
      bindings: (random) => ({
        image: { format: 'r8unorm', width: 2, texels: list(2, () => random.between(0.5, 1)) },
        linear: { magFilter: 'linear', minFilter: 'linear' },
      }),
      reference: ({ image: { texels } }) => ({ output: (texels[0] + texels[1]) / 2 }),
      tolerance: tolerances.floats({
        k: 1,
        precision: 2 ** -8,
        scale: scales.unit,
        reason: 'Filters have 8 bits.',
      }),
    }));
});
