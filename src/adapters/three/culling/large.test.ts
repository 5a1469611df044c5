import * as three from 'three/webgpu';
import { cullInstancedMesh } from 'twinmath/three';
import { afterAll, expect, test, vi } from 'vitest';
import { device } from '../../../../harness/tests/support/gpu.ts';
import {
  countDifferent,
  createStage,
  look,
  readPixels,
  scatter,
} from '../../../../harness/tests/support/three-field.ts';
import { createRenderer, nextFrame, stubPage } from '../../../../harness/tests/support/three-renderer.ts';

afterAll(() => vi.unstubAllGlobals());

test('200,000 lit instances that cast shadows give the same pixels, from several cameras and after edits', async () => {
  stubPage();
  const renderer = await createRenderer(three, { device });
  const target = new three.RenderTarget(256, 192);
  const { scene, sun } = createStage(three, 40, 512);
  const geometry = new three.TetrahedronGeometry(0.8);
  const material = new three.MeshStandardMaterial({ roughness: 0.6 });
  const mesh = scatter(three, new three.InstancedMesh(geometry, material, 200_000));
  const plain = scatter(three, new three.InstancedMesh(geometry, material, 40_000));
  scene.add(mesh, plain);
  const culling = cullInstancedMesh(renderer, mesh);

  /**
   * A software adapter takes many seconds for each pass over all the instances. So the plain mesh gets only those
   * that three.js's own frustums keep, with their spheres doubled.
   */
  function fillPlain(eyes) {
    const frustums = eyes.map(({ projectionMatrix, matrixWorldInverse, coordinateSystem }) =>
      new three.Frustum().setFromProjectionMatrix(
        projectionMatrix.clone().multiply(matrixWorldInverse),
        coordinateSystem,
      ),
    );
    const [matrix, color, sphere] = [new three.Matrix4(), new three.Color(), new three.Sphere()];
    plain.count = 0;
    for (let i = 0; i < mesh.count; i++) {
      sphere
        .copy(geometry.boundingSphere)
        .applyMatrix4(mesh.getMatrixAt(i, matrix))
        .applyMatrix4(mesh.matrixWorld);
      sphere.radius *= 2;
      if (!frustums.some((frustum) => frustum.intersectsSphere(sphere))) continue;
      plain.setMatrixAt(plain.count, matrix);
      plain.setColorAt(plain.count++, mesh.getColorAt(i, color));
    }
    plain.instanceMatrix.needsUpdate = plain.instanceColor.needsUpdate = true;
    plain.quaternion.copy(mesh.quaternion);
    plain.boundingSphere = null;
  }

  function shoot(shown, camera) {
    for (const twin of [mesh, plain]) twin.visible = twin === shown;
    nextFrame();
    renderer.setRenderTarget(target);
    renderer.render(scene, camera);
    return readPixels(renderer, target);
  }

  async function expectSame(...cameras) {
    for (const camera of cameras) {
      const image = await shoot(mesh, camera);
      fillPlain([camera, sun.shadow.camera]);
      expect(countDifferent(await shoot(plain, camera), image)).toBe(0);
      expect(new Set(image).size, 'colours').toBeGreaterThan(300);
    }
    for (const eye of [...cameras, sun.shadow.camera]) {
      const [drawn] = await culling.readCounts(eye);
      expect(drawn).toBeGreaterThan(100);
      expect(drawn).toBeLessThan(40_000);
    }
  }

  const lens = new three.PerspectiveCamera(50, 4 / 3, 0.5, 400);
  const overhead = new three.OrthographicCamera(-32, 32, 24, -24, 1, 200);
  await expectSame(look(lens, [0, 12, 25], [0, 0, 0]), look(overhead, [-40, 50, 30], [0, 0, 0]));
  scatter(three, mesh, 2);
  // It is still more than 16 bits can count.
  mesh.count = 70_000;
  mesh.rotation.y = 1;
  await expectSame(look(lens, [30, 4, -10], [0, 2, 0]));
  for (const twin of [mesh, plain]) twin.dispose();
});
