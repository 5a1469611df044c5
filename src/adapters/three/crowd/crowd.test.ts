// A crowd draws what clones with mixers do.

import { MeshoptDecoder } from 'meshoptimizer/decoder';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { expect, test } from 'vitest';
import { files } from '../../../../harness/site/demo/crowd/character.ts';
import { countUnlike } from '../../../../harness/tests/support/three-clones.ts';
import { describeCrowds } from '../../../../harness/tests/support/three-crowd.ts';
import { createFigure } from '../../../../harness/tests/support/three-figure.ts';

const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
const [mannequin, ...motions] = await Promise.all(files.map((file) => loader.parseAsync(file.slice(0), '')));
mannequin.scene.updateMatrixWorld();
const [SWAY, BOW, LEAP] = [0, 1, 2];

describeCrowds(({ stage, figure, createCrowd, castShadows, doubles }) => {
  const { three, tsl } = stage;

  test.each(['figures', 'mannequins'])(
    '20 %s look like their clones, with shadows and during a fade',
    async (kind) => {
      // The loader makes objects of the newest version, so they go through JSON.
      const model = new three.ObjectLoader().parse(mannequin.scene.toJSON());
      const clips = motions.map(({ animations }) => three.AnimationClip.parse(animations[0].toJSON()));
      model.traverse((node) => (node.castShadow = node.receiveShadow = true));
      castShadows();
      const both = doubles({ count: 20 }, kind === 'figures' ? createFigure(three) : { model, clips });
      for (let i = 0; i < 20; i++) both.play(i, i % 2, { time: 0.031 * i, speed: 0.7 + 0.05 * i });
      both.update(0.77);
      for (let i = 0; i < 14; i++) both.play(i, 1 - (i % 2), { time: 0.2, fade: 0.2 + 0.1 * i });
      both.update(0.33);
      // 0.185 makes each vertex's tangent unit, and 0.188 does not, which shades a normal map a little differently at a bend.
      await both.expectSame(kind === 'figures' && stage.version === 'oldest' ? 8 : undefined);

      const shadowed = await both.shoot();
      both.crowd.castShadow = false;
      expect(countUnlike(shadowed, await both.shoot()), 'pixels of shadows').toBeGreaterThan(300);
    },
  );

  test('characters rest until they play, and may hold, run backwards, stop at an end or fade in from rest', async () => {
    const both = doubles({ count: 8 }, figure);
    await both.expectSame();
    both.play(1, SWAY, { time: 0.5, speed: 0 });
    both.play(2, SWAY, { speed: -1.5 });
    both.play(3, BOW, { loop: false, speed: 4 });
    both.play(4, SWAY, { loop: false, speed: -1, time: 1.2 });
    both.play(5, BOW, { fade: 2 });
    both.play(6, BOW, { time: -7.3 });
    for (const seconds of [0.9, 0.9, 36_000.4]) {
      both.update(seconds);
      await both.expectSame();
    }
  });

  test('a play during a fade makes no jump, and null fades to the rest pose', async () => {
    const both = doubles({ count: 5 });
    const { crowd } = both;
    const rest = await both.shoot();
    const playAll = (clip: number | null) => {
      for (let i = 0; i < 5; i++) crowd.play(i, clip, { time: 0.8, fade: 1 });
    };
    for (const clip of [SWAY, BOW, SWAY]) {
      const before = await both.shoot();
      playAll(clip);
      expect(countUnlike(before, await both.shoot())).toBeLessThan(2);
      crowd.update(0.3);
      expect(countUnlike(before, await both.shoot())).toBeGreaterThan(100);
    }
    playAll(null);
    crowd.update(1);
    expect(countUnlike(rest, await both.shoot())).toBe(0);
  });

  test('matrices may mirror, stretch or hide a character, and the crowd may be moved and mirrored', async () => {
    const textured = createFigure(three);
    for (const name of ['hat', 'cape']) textured.model.getObjectByName(name)!.visible = false;
    const both = doubles({ count: 10 }, textured);
    for (let i = 0; i < 10; i++) both.play(i, i % 2, { time: 0.6 });
    both.update(0);
    await both.expectSame();
    both.place(1, [-2, 0, 2], [-1, 1, 1]);
    both.place(2, [0, 0, 2], [2.5, 0.6, 1]);
    both.place(3, [2, 0, 2], [1, 1.5, -2]);
    both.place(4, [4, 0, 2], [0, 0, 0]);
    await both.expectSame();
    both.group.position.set(1, 0.5, -1);
    both.group.rotation.y = 2;
    both.group.scale.set(-1, 1.3, 0.8);
    await both.expectSame();
  });

  test('a part that the model or a clip mirrors is wound as three.js winds it', async () => {
    const model = clone(figure.model);
    model.getObjectByName('cape')!.scale.x = -1;
    model.getObjectByName('body')!.visible = false;
    const flip = new three.VectorKeyframeTrack('hat.scale', [0, 1], [3, 3, 3, -3, 3, 3]);
    const both = doubles({ count: 2 }, { model, clips: [new three.AnimationClip('flip', 1, [flip])] });
    both.play(0, 0, { time: 0.1 });
    both.play(1, 0, { time: 0.9 });
    both.update(0);
    await both.expectSame();
  });

  test('the objects above the model, and its hidden meshes, are left out', async () => {
    const given = { ...figure, model: clone(figure.model) };
    new three.Group().add(given.model).position.set(5, 5, 5);
    given.model.getObjectByName('neck')!.visible = false;
    await doubles({ count: 5 }, given).expectSame();
  });

  test('only the first `count` are drawn, and the others keep time', async () => {
    const both = doubles({ count: 10 });
    for (let i = 0; i < 10; i++) both.play(i, SWAY);
    for (const count of [3, 10]) {
      both.update(0.4);
      both.crowd.count = count;
      both.clones.group.children.forEach((clone, i) => (clone.visible = i < count));
      await both.expectSame();
    }
    both.crowd.count = 0;
    expect(countUnlike(await both.shoot(null), await both.shoot())).toBe(0);
  });

  test('two crowds and the model share materials, and outlast a dispose', async () => {
    const other = createCrowd(stage.renderer, figure.model, figure.clips, { count: 3 });
    other.play(0, LEAP, { time: 0.1 });
    stage.scene.add(other);
    const both = doubles({ count: 3 });
    await both.expectSame();
    other.dispose();
    expect(other.children).toEqual([]);
    await both.expectSame();
  });

  test("in a node material, instanceIndex is the character's own index", async () => {
    const both = doubles({ count: 4 });
    const material = new three.MeshBasicNodeMaterial();
    material.colorNode = tsl.vec3(tsl.float(tsl.instanceIndex).div(255), 0, 0);
    for (const part of both.crowd.children) Object.assign(part, { material });
    both.place(1, [500, 0, 0]);
    const indices = new Set((await both.shoot()).map((pixel) => pixel & 0xffffff));
    expect([0, 1, 2, 3].map((index) => indices.has(index))).toEqual([true, false, true, true]);
  });

  test('a velocity target gets the motion of poses and of matrices', async () => {
    const both = doubles({ count: 5 });
    stage.scene = stage.skyLit().add(both.group);
    stage.target = new three.RenderTarget(128, 128);
    stage.target.texture.name = 'velocity';
    const motion = tsl.vec2(tsl.velocity as never).mul(4);
    stage.renderer.setMRT(tsl.mrt({ velocity: tsl.vec4(motion.add(0.5), 0, 1) }));
    try {
      const images = [];
      for (const shown of [both.clones.group, both.crowd]) {
        for (let i = 0; i < 5; i++) both.play(i, i % 2 ? SWAY : LEAP, { speed: i % 2 ? 1 : 0.05 });
        both.update(0);
        both.place(0, [-4, 0, 2]);
        await both.shoot(shown);
        await both.shoot(shown);
        both.update(0.1);
        both.place(0, [-4, 0.3, 2]);
        images.push(await both.shoot(shown), await both.shoot(shown));
      }
      const [moving, still, crowdMoving, crowdStill] = images;
      expect(countUnlike(crowdMoving, crowdStill)).toBeGreaterThan(300);
      const motionless = crowdStill.map((pixel) => (pixel & 0xffffff ? 0xff008080 : pixel));
      expect(countUnlike(crowdStill, motionless)).toBe(0);
      // 0.185 gives motion to clones that stand still, if they are scaled or morphed.
      if (stage.version === 'newest')
        expect([countUnlike(moving, crowdMoving), countUnlike(still, crowdStill)]).toEqual([0, 0]);
    } finally {
      stage.renderer.setMRT(null);
    }
  });
});
