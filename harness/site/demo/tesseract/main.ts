// Each frame, the GPU turns a tesseract, slices it and draws the slice, with nothing read back.

import * as math from 'twinmath';
import * as bulk from 'twinmath/bulk';
import { createCompute } from 'twinmath/compute';
import { rotor4RotateVec4 } from 'twinmath/wgsl';
import { find } from '../shared/find.ts';
import { upload } from '../shared/gpu.ts';
import { runFrames, show, startDemo } from '../shared/page.ts';
import { createRenderer } from './renderer.ts';
import { createWalker } from './walker.ts';

const mesh = math.tesseractTetrahedra(2);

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
  const { device, canvas } = stage;
  const { STORAGE } = GPUBufferUsage;
  const compute = createCompute(device);
  const original = upload(device, mesh, STORAGE);
  const turned = device.createBuffer({ size: mesh.byteLength, usage: STORAGE });
  const renderer = createRenderer(stage, mesh.length / 16);

  const walk = createWalker(canvas);
  let spin = 0;
  addEventListener('reset', () => (spin = 0));
  await runFrames(stage, (frame) => {
    const { encoder, seconds } = frame;
    if (find('#spin').checked) spin += seconds;
    const rotor = rotorOf(spin);
    const camera = walk(seconds);
    const sliceOffset = find('#offset').valueAsNumber;
    const view = { matrix: math.camera4dMatrix(camera), position: camera.position, sliceOffset };

    compute.encode.map(encoder, rotor4RotateVec4, [rotor, original], turned);
    compute.encode.sliceTetrahedra(encoder, view, turned, renderer.slice);

    renderer.draw(frame, view, rotor, find('#markers').checked);

    // The panel's count comes from the same two steps on the CPU.
    const { vertexCount } = bulk.sliceTetrahedra(view, bulk.rotor4RotateVec4(rotor, mesh));
    show('triangles', vertexCount / 3);
    show('position', camera.position.map((x) => x.toFixed(1)).join(', '));
  });
});
