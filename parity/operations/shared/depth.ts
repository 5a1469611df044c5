import { COPY_DST, RENDER_ATTACHMENT, STORAGE, TEXTURE_BINDING } from '../../../src/compute/flags.ts';
import { submitChecked } from '../../runner/read-back.ts';

/** A depth texture that holds an image for each of its samples. */
export async function drawDepth(
  device: GPUDevice,
  images: readonly Float32Array<ArrayBuffer>[],
  width: number,
  format: GPUTextureFormat = 'depth32float',
): Promise<GPUTexture> {
  const sampleCount = images.length;
  const size = [width, images[0].length / width];
  const texture = device.createTexture({
    size,
    format,
    sampleCount,
    usage: RENDER_ATTACHMENT | TEXTURE_BINDING,
  });
  const module = device.createShaderModule({
    code: `@group(0) @binding(0) var<storage> image: array<f32>;
      @vertex fn cover(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
        return vec4f(vec2f(vec2u(i & 1u, i >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
      }
      @fragment fn copy(@builtin(position) p: vec4f) -> @builtin(frag_depth) f32 {
        return image[1u + u32(p.y) * u32(image[0]) + u32(p.x)];
      }`,
  });
  await submitChecked(device, (encoder) => {
    const stencil =
      format.includes('stencil') && ({ stencilLoadOp: 'clear', stencilStoreOp: 'store' } as const);
    const view = texture.createView();
    const pass = encoder.beginRenderPass({
      colorAttachments: [],
      depthStencilAttachment: {
        view,
        depthClearValue: 0,
        depthLoadOp: 'clear',
        depthStoreOp: 'store',
        ...stencil,
      },
    });
    images.forEach((image, sample) => {
      const buffer = device.createBuffer({ size: 4 + image.byteLength, usage: STORAGE | COPY_DST });
      device.queue.writeBuffer(buffer, 0, Float32Array.of(width));
      device.queue.writeBuffer(buffer, 4, image);
      const pipeline = device.createRenderPipeline({
        layout: 'auto',
        vertex: { module },
        fragment: { module, targets: [] },
        depthStencil: { format, depthWriteEnabled: true, depthCompare: 'always' },
        multisample: { count: sampleCount, mask: 1 << sample },
      });
      const entries = [{ binding: 0, resource: { buffer } }];
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
      pass.draw(3);
    });
    pass.end();
  });
  return texture;
}
