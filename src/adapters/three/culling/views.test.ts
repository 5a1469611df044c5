// Each camera and each shadow map gets the right instances, at the right levels of detail.

import { expect, test } from 'vitest';
import { device } from '../../../../harness/tests/support/gpu.ts';
import { countDifferent, look, readPixels } from '../../../../harness/tests/support/three-field.ts';
import { createRenderer, nextFrame } from '../../../../harness/tests/support/three-renderer.ts';
import { complaints, describeOnEachThree, MANY } from '../../../../harness/tests/support/three-stage.ts';

describeOnEachThree((stage) => {
  const { three, lambert, box, sun, skyLit, field, twins, shoot, inFrustum } = stage;

  test('the shadow maps of directional, spot and point lights have lists of their own', async () => {
    sun.castShadow = true;
    const spot = look(new three.SpotLight(0xffffff, 900, 40, 0.5), [-18, 8, 0], [0, 0, 0]);
    const bulb = look(new three.PointLight(0xffffff, 200, 20), [3, 6, 10], [0, 0, 0]);
    for (const light of [spot, bulb]) {
      light.castShadow = true;
      light.shadow.mapSize.setScalar(64);
      stage.scene.add(light);
    }
    const pair = twins();
    await pair.expectCulled();
    const counts = [];
    for (const { shadow } of [sun, spot, bulb]) {
      counts.push(...(await pair.culling.readCounts(shadow.camera)));
      expect(counts.at(-1)).toBe(inFrustum(pair.mesh, shadow.camera));
    }
    expect(new Set([...counts, inFrustum(pair.mesh)]).size).toBe(4);
  });

  test('several cameras in one frame, and a render inside a render', async () => {
    const pair = twins();
    const eyes = [
      stage.camera,
      look(new three.PerspectiveCamera(30, 1, 1, 60), [30, 9, 0], [45, 0, 9]),
      look(new three.OrthographicCamera(-9, 9, 9, -9, -5, 40), [-30, 20, 5], [-30, 0, 0]),
    ];
    const targets = eyes.map(() => stage.target.clone());
    const monitor = new three.Mesh(box, lambert);
    Object.assign(monitor, { renderOrder: 1, frustumCulled: false });
    monitor.onBeforeRender = (_, __, eye) => {
      if (eye !== eyes[1]) return;
      stage.renderer.setRenderTarget(targets[2]);
      stage.renderer.render(stage.scene, eyes[2]);
      stage.renderer.setRenderTarget(targets[1]);
    };
    stage.scene.add(monitor);
    const frames = [];
    for (const shown of [pair.plain, pair.mesh]) {
      pair.show(shown);
      nextFrame();
      for (const i of [0, 1]) {
        stage.renderer.setRenderTarget(targets[i]);
        stage.renderer.render(stage.scene, eyes[i]);
      }
      frames.push(await Promise.all(targets.map((each) => readPixels(stage.renderer, each))));
    }
    for (const [i, eye] of eyes.entries()) {
      expect(countDifferent(frames[0][i], frames[1][i])).toBe(0);
      expect(await pair.culling.readCounts(eye)).toEqual([inFrustum(pair.mesh, eye)]);
    }
  });

  test('a camera that is too far away for a cull draws every instance', async () => {
    const pair = twins();
    pair.show(pair.mesh);
    pair.mesh.frustumCulled = false;
    pair.group.position.x = stage.camera.position.x = 1e12;
    await shoot();
    expect(await pair.culling.readCounts(stage.camera)).toBeNull();
    expect(complaints.splice(0).join()).toContain('every instance is drawn, because a camera is more than');
  });

  test('a camera that was never drawn with, under reversed depth', async () => {
    const reversed = await createRenderer(three, { device, reversedDepthBuffer: true });
    [stage.scene, stage.target] = [skyLit(), stage.target.clone()];
    const pair = twins(field, undefined, reversed);
    for (const eye of [
      stage.camera,
      look(new three.OrthographicCamera(-9, 9, 9, -9, 8, 16), [0, 9, 9], [0, 0, 0]),
    ]) {
      pair.show(pair.mesh);
      expect(eye.coordinateSystem).toBe(three.WebGLCoordinateSystem);
      await shoot(eye, reversed);
      expect(eye.reversedDepth).toBe(true);
      expect(await pair.culling.readCounts(eye)).toEqual([inFrustum(pair.mesh, eye)]);
      await pair.expectCulled(eye);
    }
    pair.culling.dispose();
  });

  test('levels of detail are chosen by size, and a shadow has the level of its caster', async () => {
    sun.castShadow = true;
    const materials = [lambert, new three.MeshLambertMaterial({ color: 0x808080 })];
    const [fine, coarse] = [box.clone(), new three.OctahedronGeometry(0.8)];
    fine.groups.forEach((group, i) => (group.materialIndex = i % 2));
    coarse.addGroup(0, 9, 1);
    coarse.addGroup(9, 6, 0);
    coarse.addGroup(15, 9, 1);
    const minSizes = [0.2, 0.1];
    const pair = twins(() => field(fine, materials), {
      levels: [{ minSize: minSizes[0] }, { geometry: coarse, minSize: minSizes[1] }],
    });
    pair.show(pair.mesh);
    const culled = await shoot();

    // By hand: a plain mesh for each level, in which the instances of other levels have no size.
    const matrix = new three.Matrix4();
    const byHand = [fine, coarse].map((geometry, level) => {
      const mesh = field(geometry, materials);
      for (let i = 0; i < MANY; i++) {
        mesh.getMatrixAt(i, matrix);
        const { center, radius } = fine.boundingSphere.clone().applyMatrix4(matrix);
        const size = radius / center.distanceTo(stage.camera.position) / Math.tan((25 * Math.PI) / 180);
        if (minSizes.findIndex((least) => size >= least) !== level)
          mesh.setMatrixAt(i, matrix.makeScale(0, 0, 0));
      }
      return mesh;
    });
    const counts = await pair.culling.readCounts(stage.camera);
    pair.show(null);
    stage.scene.add(...byHand);
    expect(countDifferent(await shoot(), culled)).toBe(0);
    expect(Math.min(...counts)).toBeGreaterThan(5);
    expect(counts[0] + counts[1]).toBeLessThan(inFrustum(pair.mesh));
  });
});
