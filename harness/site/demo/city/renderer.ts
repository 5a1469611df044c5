// One frame of the city. It needs no page, so the benchmark runs it in Node.

import { computeCascades, DEPTH_FORWARD, DEPTH_REVERSE, vec3Split } from 'twinmath';
import { createDepthPyramid, createSceneCuller, type SceneOutput } from 'twinmath/compute';
import { bindBuffers, createUniforms, DEPTH_FORMAT, type FrameInfo, upload } from '../shared/gpu.ts';
import { CASCADES, code, Frame, SKY } from './shaders.ts';
import { cameraAt, type Depth, INDICES, SUN, type World } from './world.ts';

export interface Settings {
  readonly time: number;
  readonly occlusion: boolean;
  /** Whether to colour what the late phase draws. */
  readonly tint?: boolean;
}

export interface Renderer {
  readonly render: (frame: Pick<FrameInfo, 'encoder' | 'color' | 'depthTexture'>, settings: Settings) => void;
  /** How many instances the last frame drew for the camera, early and late. */
  readonly readDrawn: () => Promise<[early: number, late: number]>;
}

/** With the format `r32uint`, each pixel gets its instance's id plus 1 in place of a colour. */
export function createRenderer(
  device: GPUDevice,
  { scene, moveTrams }: World,
  format: GPUTextureFormat,
  depth: Depth,
  resolution: number,
): Renderer {
  const { depthClearValue, depthCompare } = depth === 'ReverseZ' ? DEPTH_REVERSE : DEPTH_FORWARD;
  const culler = createSceneCuller(device, scene);
  const occluders = createDepthPyramid(device, { depth });
  const [early, late] = [1 + CASCADES, 1].map((views): SceneOutput => {
    const { lists, draws } = culler.outputDescriptors(views);
    return { lists: device.createBuffer(lists), draws: device.createBuffer(draws) };
  });

  const uniforms = createUniforms(device, Frame);
  const indexBuffer = upload(device, INDICES, GPUBufferUsage.INDEX);
  const shadows = device.createTexture({
    size: [resolution, resolution, CASCADES],
    format: DEPTH_FORMAT,
    usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING,
  });
  const { VERTEX, FRAGMENT } = GPUShaderStage;
  const layouts = [
    [{ buffer: {} }, { buffer: { type: 'read-only-storage' } }, { buffer: {} }] as const,
    [
      { texture: { sampleType: 'depth', viewDimension: '2d-array' } },
      { sampler: { type: 'comparison' } },
    ] as const,
  ].map((entries) =>
    device.createBindGroupLayout({
      entries: entries.map((entry, binding) => ({ ...entry, binding, visibility: VERTEX | FRAGMENT })),
    }),
  );
  const steps = Array.from({ length: CASCADES }, (_, step) =>
    bindBuffers(device, layouts[0], [
      uniforms.buffer,
      culler.instances,
      upload(device, Uint32Array.of(step), GPUBufferUsage.UNIFORM),
    ]),
  );
  const sampler = device.createSampler({
    compare: `${depthCompare}-equal`,
    magFilter: 'linear',
    minFilter: 'linear',
  });
  const shadowGroup = device.createBindGroup({
    layout: layouts[1],
    entries: [shadows.createView(), sampler].map((resource, binding) => ({ binding, resource })),
  });

  const module = device.createShaderModule({ code });
  const ids: GPUVertexBufferLayout = {
    arrayStride: 4,
    stepMode: 'instance',
    attributes: [{ shaderLocation: 0, offset: 0, format: 'uint32' }],
  };
  const fragment = { module, entryPoint: format === 'r32uint' ? 'identify' : 'shade', targets: [{ format }] };
  const [casters, ground, instances] = ['placeCaster', 'placeGround', 'placeInstance'].map((entryPoint, i) =>
    device.createRenderPipeline({
      layout: device.createPipelineLayout({ bindGroupLayouts: i > 0 ? layouts : [layouts[0]] }),
      vertex: { module, entryPoint, buffers: entryPoint === 'placeGround' ? [] : [ids] },
      fragment: i > 0 ? fragment : undefined,
      primitive: { cullMode: 'back' },
      depthStencil: { format: DEPTH_FORMAT, depthWriteEnabled: true, depthCompare },
    }),
  );

  function begin(
    encoder: GPUCommandEncoder,
    view: GPUTextureView,
    step: number,
    color?: GPUTextureView,
  ): GPURenderPassEncoder {
    const loadOp = color && step > 0 ? 'load' : 'clear';
    const clearValue = format === 'r32uint' ? undefined : [...SKY];
    const pass = encoder.beginRenderPass({
      colorAttachments: color ? [{ view: color, clearValue, loadOp, storeOp: 'store' }] : [],
      depthStencilAttachment: { view, depthClearValue, depthLoadOp: loadOp, depthStoreOp: 'store' },
    });
    pass.setIndexBuffer(indexBuffer, 'uint16');
    pass.setBindGroup(0, steps[step]);
    if (color) pass.setBindGroup(1, shadowGroup);
    return pass;
  }

  function finish(
    pass: GPURenderPassEncoder,
    pipeline: GPURenderPipeline,
    output: SceneOutput,
    view = 0,
  ): void {
    pass.setPipeline(pipeline);
    culler.draw(pass, output, { slot: 0, view });
    pass.end();
  }

  return {
    render({ encoder, color, depthTexture }, { time, occlusion, tint }) {
      moveTrams(time);
      const camera = cameraAt(time, depthTexture.width / depthTexture.height, depth);
      const cascades = computeCascades(camera, SUN, { count: CASCADES, resolution, distance: 250 });
      const view = cascades[0].levelsFrom;
      uniforms.write({
        viewProjs: [view, ...cascades].map(({ viewProj }) => viewProj),
        ...vec3Split(view.origin),
        ends: Float32Array.from(cascades, ({ slice }) => slice.far),
        texelSizes: Float32Array.from(cascades, ({ slice }) => slice.texelSize),
        reverseZ: Number(depth === 'ReverseZ'),
        tint: Number(tint ?? false),
      });

      culler.cull(encoder, [occlusion ? { ...view, occluders, phase: 'early' } : view, ...cascades], early);
      cascades.forEach((_, i) => {
        const layer = shadows.createView({ dimension: '2d', baseArrayLayer: i });
        finish(begin(encoder, layer, i), casters, early, 1 + i);
      });
      const pass = begin(encoder, depthTexture.createView(), 0, color);
      pass.setPipeline(ground);
      pass.draw(12);
      finish(pass, instances, early);

      if (!occlusion) return culler.cull(encoder, [], late);
      occluders.build(encoder, depthTexture);
      culler.cull(encoder, [{ ...view, occluders, phase: 'late' }], late);
      finish(begin(encoder, depthTexture.createView(), 1, color), instances, late);
    },

    async readDrawn() {
      const counts = await Promise.all([early, late].map((output) => culler.readCounts(output)));
      const [first, second] = counts.map(([draws]) => draws.reduce((sum, { visible }) => sum + visible, 0));
      return [first, second];
    },
  };
}
