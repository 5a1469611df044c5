import { DEPTH_REVERSE, type Mat4 } from 'twinmath';
import type { CullOutput } from 'twinmath/compute';
import { readBack } from '../../../../parity/runner/read-back.ts';
import { beginOnlyPass, bindBuffers, DEPTH_FORMAT, type FrameInfo, upload } from '../shared/gpu.ts';
import type { Stage } from '../shared/page.ts';
import { meshes, triangles } from './character.ts';
import { code } from './shaders.ts';

export interface Renderer {
  /** Where a cull leaves the characters to draw. */
  readonly visible: CullOutput;
  draw(frame: FrameInfo, viewProj: Mat4): void;
  readVisibleCount(): Promise<number>;
}

/** A buffer for each of a mesh's arrays, and then the list of visible characters. */
const ATTRIBUTES: [GPUVertexFormat, bytes: number][] = [
  ['float32x3', 12],
  ['float32x3', 12],
  ['uint16x4', 8],
  ['float32x4', 16],
  ['uint32', 4],
];

export function createRenderer(stage: Stage, count: number, matrices: GPUBuffer): Renderer {
  const { device, format } = stage;
  const { COPY_SRC, INDEX, INDIRECT, STORAGE, UNIFORM, VERTEX } = GPUBufferUsage;
  const camera = upload(device, new Float32Array(16), UNIFORM);
  const indices = device.createBuffer({ size: 4 * count, usage: STORAGE | VERTEX });
  const visibleCount = device.createBuffer({ size: 4, usage: STORAGE | COPY_SRC });
  const module = device.createShaderModule({ code });
  const buffers = ATTRIBUTES.map(([type, arrayStride], shaderLocation): GPUVertexBufferLayout => ({
    arrayStride,
    stepMode: type === 'uint32' ? 'instance' : 'vertex',
    attributes: [{ shaderLocation, offset: 0, format: type }],
  }));

  const parts = meshes.map(({ positions, normals, joints, weights }, i) => {
    const pipeline = device.createRenderPipeline({
      layout: 'auto',
      vertex: { module, buffers, constants: { tint: i === 0 ? 1 : 0.1 } },
      fragment: { module, targets: [{ format }] },
      primitive: { cullMode: 'back' },
      depthStencil: {
        format: DEPTH_FORMAT,
        depthWriteEnabled: true,
        depthCompare: DEPTH_REVERSE.depthCompare,
      },
    });
    return {
      pipeline,
      group: bindBuffers(device, pipeline.getBindGroupLayout(0), [camera, matrices]),
      vertices: [
        ...[positions, normals!, joints, weights].map((data) => upload(device, data, VERTEX)),
        indices,
      ],
      corners: upload(device, triangles[i], INDEX),
      args: upload(device, Uint32Array.of(triangles[i].length, 0, 0, 0, 0), INDIRECT),
    };
  });

  return {
    visible: { indices, visibleCount },
    draw(frame, viewProj) {
      device.queue.writeBuffer(camera, 0, viewProj);
      // Each mesh is drawn once for each visible character.
      for (const { args } of parts) frame.encoder.copyBufferToBuffer(visibleCount, 0, args, 4, 4);
      const pass = beginOnlyPass(frame, DEPTH_REVERSE.depthClearValue, [0.05, 0.06, 0.09, 1]);
      for (const { pipeline, group, vertices, corners, args } of parts) {
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, group);
        vertices.forEach((buffer, slot) => pass.setVertexBuffer(slot, buffer));
        pass.setIndexBuffer(corners, 'uint32');
        pass.drawIndexedIndirect(args, 0);
      }
      pass.end();
    },
    readVisibleCount: async () => new Uint32Array(await readBack(device, visibleCount))[0],
  };
}
