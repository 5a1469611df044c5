// The same frame, two ways: turn every city's sphere, then cull.

import * as bulk from 'twinmath/bulk';
import { createCompute } from 'twinmath/compute';
import * as shader from 'twinmath/wgsl';
import { Rig } from '../../bench/gpu/timer.ts';
import type { Answer, Frame } from './reference.ts';

/** Gives a frame's answer, and the milliseconds that the work took. */
export type Path = (frame: Frame) => Promise<Answer & { readonly time: number }>;

export function simdPath(cities: Float32Array): Path {
  const arena = bulk.createArena(3 * cities.byteLength);
  const [source, spheres] = [arena.float32(cities.length), arena.float32(cities.length)];
  const indices = arena.uint32(cities.length / 4);
  source.set(cities);
  spheres.set(cities);
  return ({ model, frustum }) => {
    const start = performance.now();
    bulk.mat4TransformPoint(model, { data: source, stride: 4 }, { data: spheres, stride: 4 });
    const visible = bulk.cullSpheres(frustum, spheres, indices);
    return Promise.resolve({ spheres, visible, time: performance.now() - start });
  };
}

export function gpuPath(device: GPUDevice, cities: Float32Array): Path {
  const compute = createCompute(device);
  const rig = new Rig(device);
  const [source, spheres, indices, visibleCount] = [cities, cities, cities.length, 4].map((data) =>
    rig.buffer(data),
  );
  return async ({ model, frustum }) => {
    const time = await rig.time((encoder) => {
      compute.encode.map(encoder, shader.mat4TransformPoint, [model, { buffer: source, stride: 16 }], {
        buffer: spheres,
        stride: 16,
      });
      compute.encode.cullSpheres(encoder, frustum, spheres, { indices, visibleCount });
    });
    // A renderer would draw from these buffers. They are read back only to be checked.
    const [count] = new Uint32Array(await rig.read(visibleCount));
    return {
      spheres: new Float32Array(await rig.read(spheres)),
      visible: new Uint32Array(await rig.read(indices), 0, count),
      time,
    };
  };
}
