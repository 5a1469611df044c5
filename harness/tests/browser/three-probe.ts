// Draws a field to a page's canvas, before and after cullInstancedMesh.

import * as three from 'three/webgpu';
import { cullInstancedMesh, type InstancedCullingOptions } from 'twinmath/three';
import { countDifferent, createStage, scatter } from '../support/three-field.ts';

export async function probe(
  parameters: three.WebGPURendererParameters,
  options?: InstancedCullingOptions,
  directAndWalled = false,
): Promise<{ colors: number; different: number; counts: number[] | null }> {
  const renderer = await new three.WebGPURenderer(parameters).init();
  renderer.setSize(96, 64);
  renderer.shadowMap.enabled = true;
  const mesh = scatter(
    three,
    new three.InstancedMesh(new three.BoxGeometry(), new three.MeshLambertMaterial(), 1500),
  );
  const scene = createStage(three, 20, 128).scene.add(mesh);
  const camera = new three.PerspectiveCamera(50, 1.5, 0.5, 40);
  camera.position.set(0, 2, 12);
  if (directAndWalled) {
    // With no conversion of colour to do, three.js needs no render target of its own.
    renderer.outputColorSpace = three.LinearSRGBColorSpace;
    const wall = new three.Mesh(new three.BoxGeometry(12, 9, 1), mesh.material);
    wall.position.set(-3.5, 2, 6);
    wall.renderOrder = -1;
    scene.add(wall);
  }

  async function shoot(): Promise<Uint32Array> {
    await new Promise(requestAnimationFrame);
    renderer.render(scene, camera);
    const copy = new OffscreenCanvas(96, 64).getContext('2d')!;
    copy.drawImage(renderer.domElement, 0, 0);
    return new Uint32Array(copy.getImageData(0, 0, 96, 64).data.buffer);
  }

  const before = await shoot();
  const culling = cullInstancedMesh(renderer, mesh, options);
  await shoot();
  const different = countDifferent(before, await shoot());
  return { colors: new Set(before).size, different, counts: await culling.readCounts(camera) };
}
