import { defineKernelMirror, poison, tolerances } from 'twinmath/parity';

const code = `
struct Outliers { count: atomic<u32>, indices: array<u32> }

@group(0) @binding(0) var<storage> values: array<f32>;
@group(0) @binding(1) var<storage, read_write> bins: array<atomic<u32>, 16>;
@group(0) @binding(2) var<storage, read_write> outliers: Outliers;
var<workgroup> tile: array<atomic<u32>, 16>;

@compute @workgroup_size(64)
fn histogram(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
  if (id.x < arrayLength(&values)) {
    let value = values[id.x];
    if (value < 1.0) { atomicAdd(&tile[u32(value * 16.0)], 1u); }
    else { outliers.indices[atomicAdd(&outliers.count, 1u)] = id.x; }
  }
  workgroupBarrier();
  if (lane < 16u) { atomicAdd(&bins[lane], atomicLoad(&tile[lane])); }
}`;

export const histogram = defineKernelMirror({
  code,
  bindings(random) {
    const values = Array.from({ length: random.integer(1, 300) }, () => random.between(0, 1.25));
    return { values, bins: new Uint32Array(16), outliers: { count: 0, indices: poison(values.length) } };
  },
  workgroups: ({ values }) => Math.ceil(values.length / 64),
  reference({ values, bins }) {
    const indices: number[] = [];
    values.forEach((value, i) => (value < 1 ? bins[Math.floor(value * 16)]++ : indices.push(i)));
    return { bins, outliers: { count: indices.length, indices } };
  },
  unordered: ['outliers.indices'],
  tolerance: tolerances.exact('They are counts, and a product with 16 is exact.'),
});
