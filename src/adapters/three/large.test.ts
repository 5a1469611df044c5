import * as three from 'three/webgpu';
import { cullInstancedMesh } from 'twinmath/three';
import { afterAll, expect, test, vi } from 'vitest';
import { device } from '../../../harness/tests/support/gpu.ts';
import {
  countDifferent,
  createStage,
  look,
  readPixels,
  scatter,
} from '../../../harness/tests/support/three-field.ts';
import { createRenderer, nextFrame, stubPage } from '../../../harness/tests/support/three-renderer.ts';

afterAll(() => vi.unstubAllGlobals());

test('200,000 lit instances that cast shadows give the same pixels, from several cameras and after edits', async () => {
  stubPage();
  const renderer = await createRenderer(three, { device });
  const target = new three.RenderTarget(256, 192);
  const { scene, sun } = createStage(three, 40, 512);
  const geometry = new three.TetrahedronGeometry(0.8);
  const material = new three.MeshStandardMaterial({ roughness: 0.6 });
  const twins = [0, 1].map(() => scatter(three, new three.InstancedMesh(geometry, material, 200_000)));
  scene.add(...twins);
  const culling = cullInstancedMesh(renderer, twins[1]);

  // A software adapter takes seconds for each pass over the plain twin, so cameras share one shadow map of it.
  sun.shadow.autoUpdate = false;

  async function imagesOf(shown, cameras) {
    for (const twin of twins) twin.visible = twin === shown;
    const images = [];
    for (const camera of cameras) {
      sun.shadow.needsUpdate = shown === twins[1] || camera === cameras[0];
      nextFrame();
      renderer.setRenderTarget(target);
      renderer.render(scene, camera);
      images.push(await readPixels(renderer, target));
    }
    return images;
  }

  async function expectSame(...cameras) {
    const [plain, culled] = [await imagesOf(twins[0], cameras), await imagesOf(twins[1], cameras)];
    culled.forEach((image, i) => {
      expect(countDifferent(plain[i], image)).toBe(0);
      expect(new Set(image).size, 'colours').toBeGreaterThan(300);
    });
    for (const eye of [...cameras, sun.shadow.camera]) {
      const [drawn] = await culling.readCounts(eye);
      expect(drawn).toBeGreaterThan(100);
      expect(drawn).toBeLessThan(40_000);
    }
  }

  const lens = new three.PerspectiveCamera(50, 4 / 3, 0.5, 400);
  const overhead = new three.OrthographicCamera(-32, 32, 24, -24, 1, 200);
  await expectSame(look(lens, [0, 12, 25], [0, 0, 0]), look(overhead, [-40, 50, 30], [0, 0, 0]));
  for (const twin of twins) {
    scatter(three, twin, 2);
    // It is still more than 16 bits can count.
    twin.count = 70_000;
    twin.rotation.y = 1;
  }
  await expectSame(look(lens, [30, 4, -10], [0, 2, 0]));
  for (const twin of twins) twin.dispose();
});
