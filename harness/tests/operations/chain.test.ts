// Steps that feed each other on one encoder, with nothing read back between them.

import * as math from 'twinmath';
import * as bulk from 'twinmath/bulk';
import { createCompute, createHierarchy } from 'twinmath/compute';
import { Random } from 'twinmath/parity';
import * as shader from 'twinmath/wgsl';
import { describe, expect, test } from 'vitest';
import { INDIRECT, RENDER_ATTACHMENT } from '../../../src/compute/flags.ts';
import { shuffledParents } from '../../../parity/operations/hierarchy.ts';
import { frustum, randomFloats, raysAt, shuffledSpheres } from '../support/data.ts';
import { expectClose } from '../support/close.ts';
import { bufferOf, compute, device, readBuffer, submit, watchDevice } from '../support/gpu.ts';

/** Draws a point for each instance, which marks its entry of `indices` in `drawn`. */
function drawMarks(encoder, drawArgs, indices, drawn) {
  const module = device.createShaderModule({
    code: `@group(0) @binding(0) var<storage> indices: array<u32>;
      @group(0) @binding(1) var<storage, read_write> drawn: array<u32>;
      struct Point { @builtin(position) position: vec4f, @location(0) @interpolate(flat) index: u32 }
      @vertex fn place(@builtin(instance_index) i: u32) -> Point { return Point(vec4f(0, 0, 0, 1), indices[i]); }
      @fragment fn mark(point: Point) -> @location(0) vec4f { drawn[point.index] = 1; return vec4f(); }`,
  });
  const format = 'rgba8unorm';
  const pipeline = device.createRenderPipeline({
    layout: 'auto',
    vertex: { module },
    fragment: { module, targets: [{ format }] },
    primitive: { topology: 'point-list' },
  });
  const view = device.createTexture({ size: [1, 1], format, usage: RENDER_ATTACHMENT }).createView();
  const entries = [indices, drawn].map((buffer, binding) => ({ binding, resource: { buffer } }));
  const pass = encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }] });
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.drawIndirect(drawArgs, 0);
  pass.end();
}

test('compose, transform bounds, cull and draw stay on the GPU', async () => {
  const count = 5000;
  const hierarchy = createHierarchy(shuffledParents(new Random(1), count, count, 0.05));
  const locals = [
    bulk.quatNormalize(randomFloats(4 * count, -1, 1)),
    randomFloats(3 * count, -20, 20, 2),
    randomFloats(3 * count, 0.8, 1.2, 3),
  ];
  const model = { min: [-1, 0, -1], max: [1, 2, 1] };
  const [worlds, boxes, indices, drawn, doubled] = [64, 24, 4, 4, 4].map((bytes) => bufferOf(bytes * count));
  const drawArgs = bufferOf(Uint32Array.of(1, 0xdead, 0, 0), INDIRECT);
  const visibleCount = { buffer: drawArgs, offset: 4 };
  const twice = shader.defineSnippet`fn twice(index: u32) -> u32 { return 2u * index + 1u; }`;
  await submit((encoder) => {
    compute.encode.composeHierarchy(encoder, ...locals.map((data) => bufferOf(data)), hierarchy, worlds);
    compute.encode.map(encoder, shader.aabbTransform, [worlds, model], boxes);
    compute.encode.cullAabbs(encoder, frustum, boxes, { indices, visibleCount });
    compute.encode.map(encoder, twice, [indices], doubled, { countBuffer: visibleCount });
    drawMarks(encoder, drawArgs, indices, drawn);
  });

  const bounds = bulk.aabbTransform(
    bulk.composeHierarchy(...locals, hierarchy),
    model,
    new Float32Array(6 * count),
  );
  const visible = [...bulk.cullAabbs(frustum, bounds)];
  expect(visible.length).toBeGreaterThan(200);
  expect([...new Uint32Array(await readBuffer(drawn))].flatMap((mark, i) => (mark ? i : []))).toEqual(
    visible,
  );
  expect([...new Uint32Array(await readBuffer(doubled))]).toEqual(
    Array.from({ length: count }, (_, i) => (i < visible.length ? 2 * visible[i] + 1 : 0)),
  );
});

// The small bindings split every call into several dispatches, so the count falls before, in and after one.
describe.each([0, 1, 4100, 9000, 0xffffffff])('a count of %i from a buffer', (given) => {
  const small = watchDevice({ maxStorageBufferBindingSize: 40_000 });
  const { encode } = createCompute(small.device, { workgroupSize: 8, elementsPerInvocation: 4 });
  const count = Math.min(given, 9000);
  const options = { countBuffer: { buffer: bufferOf(Uint32Array.of(3, given)), offset: 4 } };
  const spheres = shuffledSpheres(9000);
  const counted = spheres.subarray(0, 4 * count);
  const sevens = (length) => new Float32Array(length).fill(7);
  const floatsIn = async (buffer) => new Float32Array(await readBuffer(buffer));

  test('limits map, and the rest of out is left alone', async () => {
    const out = bufferOf(sevens(36_000));
    await submit((encoder) => encode.map(encoder, shader.vec4Negate, [bufferOf(spheres)], out, options));
    expectClose(await floatsIn(out), bulk.vec4Negate(counted, sevens(36_000)), 0);
  });

  test('limits a cull', async () => {
    const out = { indices: bufferOf(36_000), visibleCount: bufferOf(Uint32Array.of(99)) };
    await submit((encoder) => encode.cullSpheres(encoder, frustum, bufferOf(spheres), out, options));
    const [found] = new Uint32Array(await readBuffer(out.visibleCount));
    expect(new Uint32Array(await readBuffer(out.indices), 0, found)).toEqual(
      bulk.cullSpheres(frustum, counted),
    );
  });

  test('limits bounds', async () => {
    const out = bufferOf(24);
    await submit((encoder) =>
      encode.boundsOfPoints(encoder, { buffer: bufferOf(spheres), stride: 16 }, out, options),
    );
    expectClose(await floatsIn(out), bulk.boundsOfPoints({ data: counted, stride: 4 }), 0);
  });

  test('limits the rays of a cast', async () => {
    const few = spheres.subarray(0, 40);
    const rays = raysAt(few, 9000);
    const out = { index: bufferOf(36_000), t: bufferOf(sevens(9000)) };
    await submit((encoder) => encode.raycastSpheres(encoder, bufferOf(rays), bufferOf(few), out, options));
    const expected = { index: new Uint32Array(9000), t: sevens(9000) };
    bulk.raycastSpheres(rays.subarray(0, 8 * count), few, expected);
    expect(Math.max(...expected.t)).toBeLessThan(math.F32_MAX);
    expectClose(await floatsIn(out.t), expected.t, 1e-3);
  });
});
