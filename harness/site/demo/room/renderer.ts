import type { Capsule, Mat4, Vec3 } from 'twinmath';
import type { BvhCaster } from 'twinmath/compute';
import { declareWgsl, f32, mat4x4f, struct, u32, vec3f } from 'twinmath/layout';
import * as shader from 'twinmath/wgsl';
import type { Mesh } from '../../../tests/support/meshes.ts';
import {
  bindBuffers,
  createUniforms,
  DEPTH_FORMAT,
  encodeColor,
  type FrameInfo,
  upload,
} from '../shared/gpu.ts';
import type { Stage } from '../shared/page.ts';

export type View = Capsule & { viewProj: Mat4; eye: Vec3; picked: Vec3; shadows: number };

const Frame = struct('Frame', {
  viewProj: mat4x4f,
  eye: vec3f,
  picked: vec3f,
  a: vec3f,
  b: vec3f,
  radius: f32,
  shadows: u32,
});

const codeFor = (caster: BvhCaster): string => shader.wgsl`
${declareWgsl(Frame)}
@group(0) @binding(0) var<uniform> frame: Frame;

const LAMP = vec3f(0.9, 2.3, -0.4);

struct Placed {
  @builtin(position) @invariant position: vec4f,
  @location(0) world: vec3f,
}

@vertex fn place(@location(0) p: vec3f) -> Placed {
  return Placed(frame.viewProj * vec4f(p, 1.0), p);
}

@fragment fn shade(placed: Placed) -> @location(0) vec4f {
  let capsule = Capsule(frame.a, frame.b, frame.radius);
  var p = placed.world;
  var normal = ${shader.vec3Normalize}(cross(dpdy(p), dpdx(p)));
  var color = select(vec3f(0.8, 0.74, 0.66), vec3f(1.0, 0.1, 0.05), distance(p, frame.picked) < 0.06);
  // The capsule has no mesh: each pixel's ray is cast at it.
  let sight = Ray(frame.eye, p - frame.eye, 0.0, 1.0);
  let span = ${shader.rayIntersectCapsule}(sight, capsule);
  if span.hit && span.t > 0.0 {
    p = ${shader.rayAt}(sight, span.t);
    normal = vec3Normalize(p - ${shader.segmentClosestPoint}(frame.a, frame.b, p));
    color = vec3f(0.1, 0.4, 0.9);
  }
  var light = 4.0 * max(dot(normal, normalize(LAMP - p)), 0.0) / (3.0 + dot(LAMP - p, LAMP - p));
  let start = p + 0.005 * normal;
  let toLamp = Ray(start, LAMP - start, 0.0, 1.0);
  if frame.shadows == 1u && light > 0.0 && (rayIntersectCapsule(toLamp, capsule).hit || ${caster.snippets(1).bvhRaycastAny}(toLamp, false)) {
    light = 0.0;
  }
  color *= 0.06 + 0.03 * normal.y + 0.015 * normal.x + light;
  return ${encodeColor}(color);
}`;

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
