// What the rasteriser makes of each projection, with WebGPU's default of counter-clockwise for the front.

import * as math from 'twinmath';
import { expect, test } from 'vitest';
import { bufferOf, device, readBuffer, submit } from '../../harness/tests/support/gpu.ts';
import { RENDER_ATTACHMENT, VERTEX } from '../compute/flags.ts';

const TEXTURE_COPY_SRC = 0x1;
const [NOTHING, FRONT, BACK] = [0, 1, 2];

const module = device.createShaderModule({
  code: `
@group(0) @binding(0) var<storage> viewProj: mat4x4f;
@vertex fn place(@location(0) p: vec3f) -> @builtin(position) vec4f { return viewProj * vec4f(p, 1.0); }
@fragment fn face(@builtin(front_facing) isFront: bool) -> @location(0) u32 {
  return select(${BACK}u, ${FRONT}u, isFront);
}`,
});
const pipeline = device.createRenderPipeline({
  layout: 'auto',
  vertex: {
    module,
    buffers: [{ arrayStride: 12, attributes: [{ shaderLocation: 0, offset: 0, format: 'float32x3' }] }],
  },
  fragment: { module, targets: [{ format: 'r32uint' }] },
});

/** The face of the triangle that covers the middle of the screen. */
async function faceDrawn(viewProj, corners) {
  const texture = device.createTexture({
    size: [1, 1],
    format: 'r32uint',
    usage: RENDER_ATTACHMENT | TEXTURE_COPY_SRC,
  });
  const pixel = bufferOf(4);
  const entries = [{ binding: 0, resource: { buffer: bufferOf(viewProj) } }];
  await submit((encoder) => {
    const pass = encoder.beginRenderPass({
      colorAttachments: [
        { view: texture.createView(), loadOp: 'clear', storeOp: 'store', clearValue: [NOTHING, 0, 0, 0] },
      ],
    });
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.setVertexBuffer(0, bufferOf(Float32Array.from(corners.flat()), VERTEX));
    pass.draw(3);
    pass.end();
    encoder.copyTextureToBuffer({ texture }, { buffer: pixel }, [1, 1]);
  });
  return new Uint32Array(await readBuffer(pixel))[0];
}

/** Counter-clockwise as seen from +Z. */
const TRIANGLE = [
  [-4, -4, 0],
  [4, -4, 0],
  [0, 4, 0],
];
/** It is beyond the middle of the depth range, since WebGPU clips the near half of a `GL` projection. */
const EYE = [1, 2, 8];
const ORIGIN = [0, 0, 0];
const [NEAR, FAR] = [0.5, 12];

const LENSES = {
  PerspectiveRad: [1, 1.5],
  PerspectiveDeg: [60, 1.5],
  Orthographic: [-1, 2, -2, 1],
  OffAxis: [-0.2, 0.3, -0.3, 0.2],
  FieldOfView: [0.5, 0.7, 0.6, 0.4],
};

async function expectFacing(viewProjFrom) {
  expect(await faceDrawn(viewProjFrom(EYE), TRIANGLE)).toBe(FRONT);
  expect(await faceDrawn(viewProjFrom(EYE), TRIANGLE.toReversed())).toBe(BACK);
  expect(await faceDrawn(viewProjFrom(math.vec3Scale(EYE, -1)), TRIANGLE)).toBe(BACK);
}

const seenThrough = (projection) => (eye) =>
  math.mat4Multiply(projection, math.mat4LookAt(eye, ORIGIN, [0, 1, 0]));

// A projection is known by the depth convention that ends its name, so a new one cannot be left out.
const projections = Object.keys(math).flatMap((name) => {
  const [, kind, depth] = /^mat4(?!DepthFrom)(\w+)(WebGPU|ReverseZ|GL)$/.exec(name) ?? [];
  return kind ? [[name, kind, depth]] : [];
});

test.each(projections)('a counter-clockwise triangle faces front under %s', async (name, kind, depth) => {
  expect(LENSES, `${name} needs a lens in this test`).toHaveProperty(kind);
  await expectFacing(seenThrough(math[name](...LENSES[kind], NEAR, FAR)));
  const endless = math[name](...LENSES[kind], NEAR, Infinity);
  await expectFacing(seenThrough(depth === 'GL' ? math.mat4DepthFromGL(endless) : endless));
});

test.each(['WebGPU', 'ReverseZ', 'GL'])('it faces front under a camera with %s depth', async (depth) => {
  const lens = { fovYDeg: 60, aspect: 1.5, near: NEAR, depth };
  await expectFacing(seenThrough(math.computePerspectiveProjection(lens)));
  await expectFacing((position) => math.computeViewProjMatrix({ ...lens, position, target: ORIGIN }));
});
