// Each frame, the GPU turns a tesseract, slices it and draws the slice, with nothing read back.

import * as math from 'twinmath';
import * as bulk from 'twinmath/bulk';
import { createCompute } from 'twinmath/compute';
import { layoutOf, writeStruct } from 'twinmath/layout';
import { rotor4RotateVec4 } from 'twinmath/wgsl';
import { DEPTH_FORMAT, upload } from '../shared/gpu.ts';
import { element, openStage, runFrames, type Stage } from '../shared/page.ts';
import { code, Frame } from './shaders.ts';
import { createWalker } from './walker.ts';

const mesh = math.tesseractTetrahedra(2);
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

/** The turns of the sliders, after a double rotation by `spin`. */
function rotorOf(spin: number): math.Rotor4 {
  const slider = (id: string): number => math.degToRad(element(id).valueAsNumber);
  return [
    math.rotor4FromPlaneAngle(math.PLANE_XW, slider('#xw')),
    math.rotor4FromPlaneAngle(math.PLANE_YW, slider('#yw')),
    math.rotor4FromPlaneAngle(math.PLANE_ZW, slider('#zw')),
    math.rotor4FromPlaneAngle(math.PLANE_XZ, 0.3 * spin),
    math.rotor4FromPlaneAngle(math.PLANE_YW, 0.5 * spin),
  ].reduce((a, b) => math.rotor4Multiply(a, b));
}

function start(stage: Stage): Promise<never> {
  const { device, canvas, format } = stage;
  const { STORAGE, VERTEX: VERTICES, INDIRECT, UNIFORM } = GPUBufferUsage;
  const compute = createCompute(device);
  const original = upload(device, mesh, STORAGE);
  const turned = device.createBuffer({ size: mesh.byteLength, usage: STORAGE });
  // Six vertices for each tetrahedron can never overflow.
  const vertices = device.createBuffer({
    size: (mesh.length / 16) * 6 * VERTEX_BYTES,
    usage: STORAGE | VERTICES,
  });
  const drawArgs = device.createBuffer({ size: 16, usage: STORAGE | INDIRECT });
  const [positions, normals, sources] = VERTEX.attributes.map(({ offset }) => ({
    buffer: vertices,
    offset,
    stride: VERTEX_BYTES,
  }));

  const frameBytes = new Uint8Array(layoutOf(Frame, 'uniform').size);
  const uniforms = upload(device, frameBytes, UNIFORM);
  const visibility = GPUShaderStage.VERTEX | GPUShaderStage.FRAGMENT;
  const layout = device.createBindGroupLayout({ entries: [{ binding: 0, visibility, buffer: {} }] });
  const bindGroup = device.createBindGroup({
    layout,
    entries: [{ binding: 0, resource: { buffer: uniforms } }],
  });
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

  const walk = createWalker(canvas);
  let spin = 0;
  addEventListener('reset', () => (spin = 0));
  return runFrames(stage, ({ encoder, color, depth, aspect, seconds }) => {
    // A tab that was hidden comes back with a long frame.
    const step = Math.min(seconds, 0.1);
    if (element('#spin').checked) spin += step;
    const rotor = rotorOf(spin);
    const camera = walk(step);
    const sliceOffset = element('#offset').valueAsNumber;
    const view = { matrix: math.camera4dMatrix(camera), position: camera.position, sliceOffset };

    compute.encode.map(encoder, rotor4RotateVec4, [rotor, original], turned);
    compute.encode.sliceTetrahedra(encoder, view, turned, { positions, normals, sources, drawArgs });

    const projection = math.mat4PerspectiveDegWebGPU(45, aspect, 0.1, 100);
    writeStruct(Frame, frameBytes, { projection, turn: math.rotor4ToMat4(rotor), ...view });
    device.queue.writeBuffer(uniforms, 0, frameBytes);
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view: color, loadOp: 'clear', storeOp: 'store' }],
      depthStencilAttachment: {
        view: depth,
        depthClearValue: 1,
        depthLoadOp: 'clear',
        depthStoreOp: 'discard',
      },
    });
    pass.setBindGroup(0, bindGroup);
    pass.setPipeline(solid);
    pass.setVertexBuffer(0, vertices);
    pass.drawIndirect(drawArgs, 0);
    if (element('#markers').checked) {
      pass.setPipeline(corners);
      pass.draw(4, 16);
      pass.setPipeline(edges);
      pass.draw(4, 32);
    }
    pass.setPipeline(ground);
    pass.draw(4);
    pass.end();

    // The panel's count comes from the same two steps on the CPU.
    const { vertexCount } = bulk.sliceTetrahedra(view, bulk.rotor4RotateVec4(rotor, mesh));
    element('#triangles').textContent = String(vertexCount / 3);
    element('#position').textContent = camera.position.map((x) => x.toFixed(1)).join(', ');
  });
}

const stage = await openStage();
if (stage) await start(stage);
