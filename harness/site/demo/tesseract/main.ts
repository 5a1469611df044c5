// Each frame, the GPU turns a tesseract, slices it and draws the slice, with nothing read back.

import * as math from 'twinmath';
import * as bulk from 'twinmath/bulk';
import { createCompute } from 'twinmath/compute';
import { rotor4RotateVec4 } from 'twinmath/wgsl';
import { find } from '../shared/find.ts';
import { beginOnlyPass, bindBuffers, createUniforms, DEPTH_FORMAT, upload } from '../shared/gpu.ts';
import { runFrames, show, startDemo } from '../shared/page.ts';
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
  const slider = (id: string): number => math.degToRad(find(id).valueAsNumber);
  return [
    math.rotor4FromPlaneAngle(math.PLANE_XW, slider('#xw')),
    math.rotor4FromPlaneAngle(math.PLANE_YW, slider('#yw')),
    math.rotor4FromPlaneAngle(math.PLANE_ZW, slider('#zw')),
    math.rotor4FromPlaneAngle(math.PLANE_XZ, 0.3 * spin),
    math.rotor4FromPlaneAngle(math.PLANE_YW, 0.5 * spin),
  ].reduce((a, b) => math.rotor4Multiply(a, b));
}

await startDemo(async (stage) => {
  const { device, canvas, format } = stage;
  const { STORAGE, VERTEX: VERTICES, INDIRECT } = GPUBufferUsage;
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

  const walk = createWalker(canvas);
  let spin = 0;
  addEventListener('reset', () => (spin = 0));
  await runFrames(stage, (frame) => {
    const { encoder, aspect, seconds } = frame;
    if (find('#spin').checked) spin += seconds;
    const rotor = rotorOf(spin);
    const camera = walk(seconds);
    const sliceOffset = find('#offset').valueAsNumber;
    const view = { matrix: math.camera4dMatrix(camera), position: camera.position, sliceOffset };

    compute.encode.map(encoder, rotor4RotateVec4, [rotor, original], turned);
    compute.encode.sliceTetrahedra(encoder, view, turned, { positions, normals, sources, drawArgs });

    // An upright screen gets a wider lens, so that the tesseract fits across it.
    const fovY = 2 * Math.atan(0.42 / Math.min(aspect, 1));
    const projection = math.mat4PerspectiveRadWebGPU(fovY, aspect, 0.1, 100);
    uniforms.write({ projection, turn: math.rotor4ToMat4(rotor), ...view });
    const pass = beginOnlyPass(frame, 1);
    pass.setBindGroup(0, bindGroup);
    pass.setPipeline(solid);
    pass.setVertexBuffer(0, vertices);
    pass.drawIndirect(drawArgs, 0);
    if (find('#markers').checked) {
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
    show('triangles', vertexCount / 3);
    show('position', camera.position.map((x) => x.toFixed(1)).join(', '));
  });
});
