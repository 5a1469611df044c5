import { type Mat4, mat4PerspectiveRadWebGPU, type Rotor4, rotor4ToMat4, type Vec4 } from 'twinmath';
import type { SliceBuffers } from 'twinmath/compute';
import { beginOnlyPass, bindBuffers, createUniforms, DEPTH_FORMAT, type FrameInfo } from '../shared/gpu.ts';
import type { Stage } from '../shared/page.ts';
import { code, Frame } from './shaders.ts';

export interface View {
  readonly matrix: Mat4;
  readonly position: Vec4;
  readonly sliceOffset: number;
}

export interface Renderer {
  /** Where the slicer leaves the solid to draw. */
  readonly slice: SliceBuffers;
  draw(frame: FrameInfo, view: View, rotor: Rotor4, markers: boolean): void;
}

/** A position, a normal and the index of a tetrahedron. */
const VERTEX_BYTES = 28;
const VERTEX: GPUVertexBufferLayout = {
  arrayStride: VERTEX_BYTES,
  attributes: [
    { shaderLocation: 0, offset: 0, format: 'float32x3' },
    { shaderLocation: 1, offset: 12, format: 'float32x3' },
    { shaderLocation: 2, offset: 24, format: 'uint32' },
  ],
};

export function createRenderer({ device, format }: Stage, tetrahedra: number): Renderer {
  const { STORAGE, VERTEX: VERTICES, INDIRECT } = GPUBufferUsage;
  // Six vertices for each tetrahedron can never overflow.
  const vertices = device.createBuffer({
    size: tetrahedra * 6 * VERTEX_BYTES,
    usage: STORAGE | VERTICES,
  });
  const drawArgs = device.createBuffer({ size: 16, usage: STORAGE | INDIRECT });
  const [positions, normals, sources] = VERTEX.attributes.map(({ offset }) => ({
    buffer: vertices,
    offset,
    stride: VERTEX_BYTES,
  }));

  const uniforms = createUniforms(device, Frame);
  const visibility = GPUShaderStage.VERTEX | GPUShaderStage.FRAGMENT;
  const layout = device.createBindGroupLayout({ entries: [{ binding: 0, visibility, buffer: {} }] });
  const bindGroup = bindBuffers(device, layout, [uniforms.buffer]);
  const module = device.createShaderModule({ code });
  const pipeline = (vertex: string, fragment: string, buffers?: GPUVertexBufferLayout[]): GPURenderPipeline =>
    device.createRenderPipeline({
      layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
      vertex: { module, entryPoint: vertex, buffers },
      fragment: { module, entryPoint: fragment, targets: [{ format }] },
      primitive: { topology: buffers ? 'triangle-list' : 'triangle-strip', cullMode: 'back' },
      depthStencil: { format: DEPTH_FORMAT, depthWriteEnabled: true, depthCompare: 'less-equal' },
    });
  const solid = pipeline('solid', 'paint', [VERTEX]);
  const corners = pipeline('cornerMarker', 'paint');
  const edges = pipeline('edgeMarker', 'paint');
  const ground = pipeline('screen', 'ground');

  return {
    slice: { positions, normals, sources, drawArgs },
    draw(frame, view, rotor, markers) {
      const { aspect } = frame;
      // An upright screen gets a wider lens, so that the tesseract fits across it.
      const fovY = 2 * Math.atan(0.42 / Math.min(aspect, 1));
      const projection = mat4PerspectiveRadWebGPU(fovY, aspect, 0.1, 100);
      uniforms.write({ projection, turn: rotor4ToMat4(rotor), ...view });
      const pass = beginOnlyPass(frame, 1);
      pass.setBindGroup(0, bindGroup);
      pass.setPipeline(solid);
      pass.setVertexBuffer(0, vertices);
      pass.drawIndirect(drawArgs, 0);
      if (markers) {
        pass.setPipeline(corners);
        pass.draw(4, 16);
        pass.setPipeline(edges);
        pass.draw(4, 32);
      }
      pass.setPipeline(ground);
      pass.draw(4);
      pass.end();
    },
  };
}
