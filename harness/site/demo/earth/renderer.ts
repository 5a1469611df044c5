import { DEPTH_REVERSE, vec3AddScaled, vec3Normalize, vec3Split } from 'twinmath';
import type { SceneCuller, SceneOutput } from 'twinmath/compute';
import {
  beginOnlyPass,
  bindBuffers,
  createUniforms,
  DEPTH_FORMAT,
  type FrameInfo,
  upload,
} from '../shared/gpu.ts';
import type { Stage } from '../shared/page.ts';
import { DOT_LEVEL, indices, levels, VERTEX_FLOATS, vertices } from './bunny.ts';
import type { View } from './camera.ts';
import { code, Frame } from './shaders.ts';

type Render = (frame: FrameInfo, view: View, tint: boolean) => void;

/** Draws the Earth, and the bunnies that the last cull left in `output`. */
export function createRenderer(stage: Stage, culler: SceneCuller, output: SceneOutput): Render {
  const { device, format } = stage;
  const uniforms = createUniforms(device, Frame);
  const vertexBuffer = upload(device, Float32Array.from(vertices), GPUBufferUsage.VERTEX);
  const indexBuffer = upload(device, Uint32Array.from(indices), GPUBufferUsage.INDEX);
  const module = device.createShaderModule({ code });

  function material(
    vertex: Omit<GPUVertexState, 'module'>,
    entryPoint: string,
    depthCompare: GPUCompareFunction,
    buffers: GPUBuffer[],
    topology?: GPUPrimitiveTopology,
  ): (pass: GPURenderPassEncoder) => void {
    const pipeline = device.createRenderPipeline({
      layout: 'auto',
      vertex: { module, ...vertex },
      fragment: { module, entryPoint, targets: [{ format }] },
      primitive: { topology, cullMode: 'back' },
      depthStencil: { format: DEPTH_FORMAT, depthWriteEnabled: true, depthCompare },
    });
    const group = bindBuffers(device, pipeline.getBindGroupLayout(0), buffers);
    return (pass) => {
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, group);
    };
  }

  const buffers: GPUVertexBufferLayout[] = [
    {
      arrayStride: 4 * VERTEX_FLOATS,
      attributes: [
        { shaderLocation: 0, offset: 0, format: 'float32x3' },
        { shaderLocation: 1, offset: 12, format: 'float32x3' },
      ],
    },
    {
      arrayStride: 4,
      stepMode: 'instance',
      attributes: [{ shaderLocation: 2, offset: 0, format: 'uint32' }],
    },
  ];
  const useEarth = material({ entryPoint: 'coverScreen' }, 'shadeEarth', 'always', [uniforms.buffer]);
  const [useBunny, usePoint] = (['triangle-list', 'point-list'] as const).map((topology) =>
    material(
      { entryPoint: 'placeBunny', buffers },
      'shadeBunny',
      DEPTH_REVERSE.depthCompare,
      [uniforms.buffer, culler.instances],
      topology,
    ),
  );

  return (frame, { origin, viewProj }, tint) => {
    // The sun follows the camera, so that it is always day.
    const sun = vec3Normalize(vec3AddScaled(vec3Normalize(origin), [0.6, -1, 0.3], 0.7));
    uniforms.write({ viewProj, ...vec3Split(origin), sun, tint: Number(tint) });

    const pass = beginOnlyPass(frame, DEPTH_REVERSE.depthClearValue);
    useEarth(pass);
    pass.draw(3);
    pass.setVertexBuffer(0, vertexBuffer);
    pass.setIndexBuffer(indexBuffer, 'uint32');
    levels.forEach((_, level) => {
      (level === DOT_LEVEL ? usePoint : useBunny)(pass);
      culler.draw(pass, output, { slot: 1, level });
    });
    pass.end();
  };
}
