// A crowd is culled by its animated bounds, and takes levels of detail.

import type * as Three from 'three/webgpu';
import { expect, test } from 'vitest';
import { countUnlike } from '../../../../harness/tests/support/three-clones.ts';
import { describeCrowds } from '../../../../harness/tests/support/three-crowd.ts';
import { look } from '../../../../harness/tests/support/three-field.ts';
import { createTube } from '../../../../harness/tests/support/three-figure.ts';
import { complaints } from '../../../../harness/tests/support/three-stage.ts';

const [SWAY, BOW, LEAP, SWELL] = [0, 1, 2, 3];

describeCrowds(({ stage, figure, castShadows, doubles }) => {
  const { three, tsl } = stage;

  test('those out of view are culled, for the camera and for a shadow, and no pixel is lost', async () => {
    const sunEye = castShadows();
    const both = doubles({ count: 40 });
    for (let i = 0; i < 40; i++) {
      both.place(i, [1.5 * i - 30, 0, i % 3]);
      both.play(i, i % 2, { time: 0.03 * i });
    }
    both.update(0.2);
    await both.expectSame();
    const [seen] = (await both.crowd.readCounts(stage.camera))!;
    expect(seen).toBeGreaterThan(6);
    expect(seen).toBeLessThan(13);
    const [casting] = (await both.crowd.readCounts(sunEye))!;
    expect(casting).toBeGreaterThan(seen);
  });

  test('a joint or a morph target carries a character into view, and out of it', async () => {
    const both = doubles({ count: 3 });
    const facing = (x: number) => new three.Matrix4().makeRotationY(-0.3).setPosition(x, 0, 0);
    for (const [i, x] of [-30, -30, 0].entries())
      for (const either of [both.crowd, both.clones]) either.setMatrixAt(i, facing(x));
    await both.expectSame();
    expect(await both.crowd.readCounts(stage.camera)).toEqual([1]);
    for (const [i, clip] of [LEAP, SWELL, LEAP].entries()) both.play(i, clip, { loop: false });
    both.update(2);
    await both.expectSame();
    expect(await both.crowd.readCounts(stage.camera)).toEqual([2]);
  });

  test('each character is drawn with the geometries of its level, and keeps that level as it moves', async () => {
    const coarse = createTube(three, 40, 3);
    const geometry = (mesh: Three.Mesh) => ({ body: coarse, hat: mesh.geometry })[mesh.name] ?? null;
    const both = doubles({ count: 6, levels: [{ minSize: 0.2 }, { geometry, minSize: 0.07 }] }, figure);
    stage.camera = look(stage.camera, [0, 1, 0], [0, 1, -1]);
    stage.scene = stage.skyLit().add(both.group);
    [5, 7, 22, 25, 28, 58].forEach((distance, i) => {
      both.place(i, [0.12 * distance * (i - 2.5), 0, -distance], i === 5 ? [0.5, 0.5, 0.5] : [1, 1, 1]);
      both.play(i, BOW, { time: 0.2 * i });
      const clone = both.clones.group.children[i];
      if (i === 5) clone.visible = false;
      if (i < 2) return;
      Object.assign(clone.getObjectByName('body')!, { geometry: coarse });
      clone.getObjectByName('cape')!.visible = false;
    });
    for (const seconds of [0, 0.7]) {
      both.update(seconds);
      await both.expectSame();
      expect(await both.crowd.readCounts(stage.camera)).toEqual([2, 3]);
    }
  });

  test('with occlusion, those behind a wall are dropped', async () => {
    const both = doubles({ count: 20, occlusion: true });
    const wall = new three.Mesh(new three.PlaneGeometry(40, 40), stage.lambert);
    wall.position.z = 0.5;
    both.crowd.renderOrder = 1;
    stage.scene.add(wall);
    for (let i = 0; i < 20; i++) both.play(i, SWAY);
    both.update(0.3);
    await both.expectSame();
    await both.expectSame();
    expect((await both.crowd.readCounts(stage.camera))![0]).toBeLessThan(15);
  });

  test('a positionNode needs maxDisplacement, and then loses no pixel', async () => {
    const material = new three.MeshBasicNodeMaterial({
      positionNode: tsl.positionLocal.add(tsl.vec3(20, 0, 0)),
    });
    const given = { model: new three.Mesh(new three.BoxGeometry(2, 2, 2), material), clips: [] };
    expect(() => doubles({ count: 1 }, given)).toThrow(/^createCrowd: .* positionNode, .* maxDisplacement/);
    const both = doubles({ count: 1, maxDisplacement: 20 }, given);
    both.place(0, [-20, 0, 0]);
    expect(countUnlike(await both.shoot(null), await both.shoot())).toBeGreaterThan(100);
  });

  test('a render that cannot be culled still poses every character', async () => {
    const both = doubles({ count: 5 });
    const eye = Object.assign(stage.camera, { viewport: new three.Vector4(0, 0, 128, 128) });
    eye.updateMatrixWorld();
    stage.camera = new three.ArrayCamera([eye]);
    stage.scene = stage.skyLit().add(both.group);
    for (let i = 0; i < 5; i++) both.play(i, BOW);
    both.update(1);
    await both.expectSame();
    expect(await both.crowd.readCounts(stage.camera)).toBeNull();
    expect(complaints.splice(0).join()).toMatch(
      /^createCrowd: every instance is drawn, because an ArrayCamera/,
    );
  });
});
