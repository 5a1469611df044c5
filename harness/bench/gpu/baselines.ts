// The kernels that people write by hand, one invocation per element.

import { COPY_DST, UNIFORM } from '../../../src/compute/flags.ts';
import { frustum } from '../../tests/support/data.ts';
import type { Rig, Work } from './timer.ts';

const WORKGROUP_SIZE = 256;

export function kernel(
  { device }: Rig,
  declarations: string,
  body: string,
  buffers: readonly GPUBuffer[],
  count: number,
): Work {
  const code = `${declarations}
@compute @workgroup_size(${WORKGROUP_SIZE}) fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= ${count}u { return; }
  ${body}
}`;
  const pipeline = device.createComputePipeline({
    layout: 'auto',
    compute: { module: device.createShaderModule({ code }) },
  });
  const bindGroup = device.createBindGroup({
    layout: pipeline.getBindGroupLayout(0),
    entries: buffers.map((buffer, binding) => ({ binding, resource: { buffer } })),
  });
  return (encoder) => {
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, bindGroup);
    pass.dispatchWorkgroups(Math.ceil(count / WORKGROUP_SIZE));
    pass.end();
  };
}

const SOURCE = '@group(0) @binding(0) var<storage> source: array<vec4f>;';

/** The usual cull, whose order changes from run to run. */
export function atomicAppend(rig: Rig, spheres: GPUBuffer, indices: GPUBuffer, counter: GPUBuffer): Work {
  const planes = rig.device.createBuffer({ size: 96, usage: UNIFORM | COPY_DST });
  rig.device.queue.writeBuffer(planes, 0, Float32Array.from(frustum.planes.flat()));
  const append = kernel(
    rig,
    `${SOURCE}
@group(0) @binding(1) var<uniform> planes: array<vec4f, 6>;
@group(0) @binding(2) var<storage, read_write> indices: array<u32>;
@group(0) @binding(3) var<storage, read_write> counter: atomic<u32>;`,
    `let sphere = source[id.x];
  for (var i = 0; i < 6; i++) {
    if dot(planes[i].xyz, sphere.xyz) + planes[i].w < -sphere.w { return; }
  }
  indices[atomicAdd(&counter, 1u)] = id.x;`,
    [spheres, planes, indices, counter],
    spheres.size / 16,
  );
  return (encoder) => {
    encoder.clearBuffer(counter);
    append(encoder);
  };
}

const TARGET = `${SOURCE}\n@group(0) @binding(1) var<storage, read_write> sink: array<vec4f>;`;

/** Reads every byte. The store never happens, but the compiler cannot know that. */
export function readOnly(rig: Rig, source: GPUBuffer, sink: GPUBuffer): Work {
  return kernel(
    rig,
    TARGET,
    'if dot(source[id.x], vec4f(1.0)) == 1e30 { sink[0] = vec4f(1.0); }',
    [source, sink],
    source.size / 16,
  );
}

export function copy(rig: Rig, source: GPUBuffer, sink: GPUBuffer): Work {
  return kernel(rig, TARGET, 'sink[id.x] = source[id.x];', [source, sink], source.size / 16);
}
