import type { Capsule, Mat4, Vec3 } from 'twinmath';
import type { BvhCaster } from 'twinmath/compute';
import type { Mesh } from '../../../tests/support/meshes.ts';
import { bindBuffers, createUniforms, DEPTH_FORMAT, type FrameInfo, upload } from '../shared/gpu.ts';
import type { Stage } from '../shared/page.ts';
import { codeFor, Frame } from './shaders.ts';

export type View = Capsule & { viewProj: Mat4; eye: Vec3; picked: Vec3; shadows: number };

/** Draws the room and the capsule. Depth comes first, so that each pixel traces one shadow ray at most. */
export function createRenderer(
  stage: Stage,
  room: Mesh,
  caster: BvhCaster,
): (frame: FrameInfo, view: View) => void {
  const { device, format } = stage;
  const uniforms = createUniforms(device, Frame);
  const vertices = upload(device, room.positions, GPUBufferUsage.VERTEX);
  const indices = upload(device, room.indices, GPUBufferUsage.INDEX);
  const module = device.createShaderModule({ code: codeFor(caster) });
  const own = device.createBindGroupLayout({
    entries: [{ binding: 0, visibility: GPUShaderStage.VERTEX | GPUShaderStage.FRAGMENT, buffer: {} }],
  });
  const group = bindBuffers(device, own, [uniforms.buffer]);
  const pipelines = [false, true].map((shades) =>
    device.createRenderPipeline({
      layout: device.createPipelineLayout({ bindGroupLayouts: [own, caster.bindGroupLayout] }),
      vertex: {
        module,
        buffers: [{ arrayStride: 12, attributes: [{ shaderLocation: 0, offset: 0, format: 'float32x3' }] }],
      },
      fragment: shades ? { module, targets: [{ format }] } : undefined,
      depthStencil: { format: DEPTH_FORMAT, depthWriteEnabled: !shades, depthCompare: 'less-equal' },
    }),
  );

  return ({ encoder, color, depthTexture }, view) => {
    uniforms.write(view);
    pipelines.forEach((pipeline, shades) => {
      const pass = encoder.beginRenderPass({
        colorAttachments: shades ? [{ view: color, loadOp: 'clear', storeOp: 'store' }] : [],
        depthStencilAttachment: {
          view: depthTexture.createView(),
          depthClearValue: 1,
          depthLoadOp: shades ? 'load' : 'clear',
          depthStoreOp: 'store',
        },
      });
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, group);
      pass.setBindGroup(1, caster.bindGroup);
      pass.setVertexBuffer(0, vertices);
      pass.setIndexBuffer(indices, 'uint32');
      pass.drawIndexed(room.indices.length);
      pass.end();
    });
  };
}
