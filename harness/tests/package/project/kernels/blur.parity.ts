import { defineKernelMirror, scales, tolerances } from 'twinmath/parity';

const code = `
@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var nearest: sampler;
@group(0) @binding(2) var blurred: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(8, 8)
fn blur(@builtin(global_invocation_id) id: vec3u) {
  let size = textureDimensions(source);
  if (any(id.xy >= size)) { return; }
  var sum = vec4f();
  for (var y = -1; y <= 1; y++) {
    for (var x = -1; x <= 1; x++) {
      let uv = (vec2f(id.xy) + vec2f(vec2(x, y)) + 0.5) / vec2f(size);
      sum += f32((2 - abs(x)) * (2 - abs(y))) * textureSampleLevel(source, nearest, uv, 0.0);
    }
  }
  textureStore(blurred, id.xy, sum / 16.0);
}`;

export const blur = defineKernelMirror({
  code,
  bindings(random) {
    const [width, height] = [random.integer(1, 20), random.integer(1, 20)];
    const texels = Array.from({ length: width * height }, () => [0, 1, 2, 3].map(() => random.between(0, 1)));
    return { source: { format: 'rgba8unorm', width, height, texels }, nearest: { magFilter: 'nearest' } };
  },
  workgroups: ({ source }) => [Math.ceil(source.width / 8), Math.ceil(source.height / 8)],
  reference({ source: { width, height, texels } }) {
    const clamp = (index: number, size: number) => Math.min(Math.max(index, 0), size - 1);
    const blurred = texels.map((_, i) => {
      const sum = [0, 0, 0, 0];
      for (const y of [-1, 0, 1]) {
        for (const x of [-1, 0, 1]) {
          const texel =
            texels[clamp(Math.floor(i / width) + y, height) * width + clamp((i % width) + x, width)];
          for (let c = 0; c < 4; c++) sum[c] += (texel[c] * (2 - Math.abs(x)) * (2 - Math.abs(y))) / 16;
        }
      }
      return sum;
    });
    return { blurred: { width, height, texels: blurred } };
  },
  tolerance: tolerances.floats({ k: 16, scale: scales.result, reason: 'A sum of nine positive terms.' }),
});
