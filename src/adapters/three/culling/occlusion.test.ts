// The option `occlusion` changes no pixel.

import { expect, test } from 'vitest';
import { device, watchDevice } from '../../../../harness/tests/support/gpu.ts';
import { countDifferent, look } from '../../../../harness/tests/support/three-field.ts';
import { createRenderer } from '../../../../harness/tests/support/three-renderer.ts';
import { describeOnEachThree } from '../../../../harness/tests/support/three-stage.ts';

describeOnEachThree((stage) => {
  const { version, three, tsl, lambert, box, sun, skyLit, field, twins, shoot, inFrustum } = stage;

  /** A wall that is drawn first, and hides most of the field from `camera`. */
  function buildWall() {
    const wall = new three.Mesh(new three.BoxGeometry(12, 6, 0.2), lambert);
    wall.renderOrder = -1;
    wall.position.set(-4, 3, 6);
    look(stage.camera, [0, 3, 12], [0, 1, 0]).far = 70;
    stage.camera.updateProjectionMatrix();
    stage.scene.add(wall);
    return wall;
  }

  test.each([
    ['forward depth and a stencil', {}, { stencilBuffer: true }],
    ['reversed depth and multisampling', { reversedDepthBuffer: true }, { samples: 4 }],
  ])(
    'occlusion changes no pixel on a first frame, after a cut or as things move, with %s',
    async (_, own, kind) => {
      const by = own.reversedDepthBuffer ? await createRenderer(three, { device, ...own }) : stage.renderer;
      [stage.scene, stage.target] = [skyLit(), new three.RenderTarget(64, 64, kind)];
      const wall = buildWall();
      // Under reversed depth, 0.185 draws in the reverse of renderOrder.
      if (version === 'oldest' && by !== stage.renderer) wall.renderOrder = 1;
      const halves = box.clone();
      halves.groups = [0, 18].map((start) => ({ start, count: 18, materialIndex: 0 }));
      const make = () => field(halves, [lambert]);
      const pair = twins(make, { occlusion: true, levels: [{ minSize: 0.1 }, {}] }, by);
      await pair.expectCulled();
      expect(await pair.expectSame()).toBeLessThan(inFrustum(pair.mesh) / 2);

      const changes = [
        () => (wall.position.x = 4),
        () => look(stage.camera, [20, 2, -20], [0, 1, 0]),
        () => (pair.group.rotation.y = 2),
        () => stage.target.setSize(128, 37),
      ];
      for (const change of changes) {
        change();
        pair.show(pair.plain);
        const plain = await shoot(stage.camera, by);
        pair.show(pair.mesh);
        expect(countDifferent(plain, await shoot(stage.camera, by))).toBe(0);
      }
      pair.culling.dispose();
    },
  );

  test('a CubeCamera and two targets of one camera keep their pyramids', async () => {
    const watched = watchDevice();
    const own = await createRenderer(three, { device: watched.device });
    [stage.scene, stage.target] = [new three.Scene(), new three.RenderTarget(64, 64)];
    const wall = buildWall();
    wall.material = new three.MeshBasicMaterial();
    const pair = twins(() => field(box, wall.material, 300), { occlusion: true }, own);
    pair.show(pair.mesh);
    const cube = new three.CubeCamera(0.5, 20, new three.CubeRenderTarget(16));
    const small = new three.RenderTarget(32, 32);
    async function frame(alone) {
      if (!alone) {
        cube.update(own, stage.scene);
        own.setRenderTarget(small);
        own.render(stage.scene, stage.camera);
      }
      await shoot(stage.camera, own);
      return pair.culling.readCounts(stage.camera);
    }
    for (let i = 0; i < 2; i++) await frame(true);
    const alone = await frame(true);
    expect(alone[0]).toBeLessThan(inFrustum(pair.mesh) / 2);
    await frame();
    const { createTexture } = watched.made;
    expect(await frame()).toEqual(alone);
    expect(watched.made.createTexture).toBe(createTexture);
    pair.culling.dispose();
  });

  test('occlusion is left out where one of several targets blends', async () => {
    [stage.scene, stage.target] = [new three.Scene(), new three.RenderTarget(64, 64)];
    stage.target.texture.name = 'glow';
    const material = (buildWall().material = new three.MeshBasicMaterial());
    const pair = twins(() => field(box, material, 300), { occlusion: true });
    const mrt = tsl.mrt({ glow: tsl.output.mul(0.2) });
    stage.renderer.setMRT(mrt.setBlendMode('glow', new three.BlendMode(three.AdditiveBlending)));
    const drawn = await pair.expectSame().finally(() => stage.renderer.setMRT(null));
    expect(drawn).toBe(inFrustum(pair.mesh));
    pair.culling.dispose();
  });

  test('occlusion keeps a scissor and shadows, and is left out where it would show', async () => {
    sun.castShadow = true;
    buildWall();
    const material = lambert.clone();
    const pair = twins(() => field(box, material), { occlusion: true });
    stage.target = stage.target.clone();
    stage.target.scissor.set(9, 0, 50, 50);
    stage.target.scissorTest = true;
    stage.renderer.setScissorTest(true);
    await pair.expectSame();
    expect(await pair.expectSame()).toBeLessThan(inFrustum(pair.mesh) / 2);
    expect(await pair.culling.readCounts(sun.shadow.camera)).toEqual([
      inFrustum(pair.mesh, sun.shadow.camera),
    ]);
    stage.renderer.setScissorTest(false);
    sun.castShadow = false;

    stage.target = new three.RenderTarget(64, 64);
    stage.target.viewport.set(20, 0, 44, 64);
    expect(await pair.expectSame()).toBe(inFrustum(pair.mesh));
    pair.show(null);
    stage.target = new three.RenderTarget(64, 64);
    for (const values of [
      { depthTest: false },
      { depthNode: tsl.float(0.1) },
      { transparent: true, opacity: 0.5 },
    ]) {
      const other = Object.assign(new three.MeshBasicNodeMaterial(), values);
      const shown = twins(() => field(box, other), { occlusion: true });
      expect(await shown.expectSame()).toBe(inFrustum(shown.mesh));
      shown.show(null);
    }
  });
});
