// A crowd is one more object of a scene, and bears what programs do to those.

import { clone } from 'three/addons/utils/SkeletonUtils.js';
import type * as Three from 'three/webgpu';
import { expect, onTestFinished, test, vi } from 'vitest';
import { device } from '../../../../harness/tests/support/gpu.ts';
import { countUnlike } from '../../../../harness/tests/support/three-clones.ts';
import { describeCrowds } from '../../../../harness/tests/support/three-crowd.ts';
import { look } from '../../../../harness/tests/support/three-field.ts';

const [SWAY, BOW] = [0, 1];

describeCrowds(({ stage, figure, createCrowd, doubles }) => {
  const { three, tsl } = stage;
  const meshesOf = (root: Three.Object3D) => root.getObjectsByProperty('isMesh', true) as Three.Mesh[];

  function bowing(count = 5) {
    const both = doubles({ count });
    for (let i = 0; i < count; i++) both.play(i, BOW, { time: 0.2 * i });
    both.update(0.3);
    return both;
  }

  test('a Box3 measures the characters where they are, at rest', () => {
    const both = doubles({ count: 7 }, figure);
    both.group.position.set(3, 1, 0);
    both.group.updateMatrixWorld();
    for (const count of [7, 2])
      for (const precise of [false, true]) {
        both.place(0, [-10 * count, 1, 0]);
        both.group.updateMatrixWorld();
        both.crowd.count = count;
        const exact = new three.Box3();
        for (const clone of both.clones.group.children.slice(0, count)) exact.expandByObject(clone, true);
        const box = new three.Box3().setFromObject(both.crowd, precise);
        expect(box.clone().expandByScalar(1e-4).containsBox(exact)).toBe(true);
        expect(exact.expandByScalar(0.3).containsBox(box)).toBe(true);
      }
    both.crowd.count = 0;
    expect(new three.Box3().setFromObject(both.crowd).isEmpty()).toBe(true);
  });

  test('its meshes may be given hooks, and be changed by name in a traversal', async () => {
    const both = bowing();
    both.place(1, [-2, 0, 2], [-1, 1, 1]);
    const hook = vi.fn();
    const { material } = both.crowd.getObjectByName('body') as Three.Mesh;
    for (const mesh of meshesOf(both.crowd)) {
      mesh.material = mesh.name === 'body' ? material : stage.lambert;
      mesh.frustumCulled = true;
      mesh.onBeforeRender = hook;
    }
    both.group.position.x = 1;
    await both.expectSame();
    expect(hook).toHaveBeenCalled();
  });

  test('it may be disposed of in a traversal, during a render, or while its counts are read', async () => {
    const empty = await stage.shoot();
    const first = bowing();
    await first.shoot();
    const counts = first.crowd.readCounts(stage.camera);
    first.group.traverse((node) => node === first.crowd && first.crowd.dispose());
    expect([null, [5]]).toContainEqual(await counts);

    const [second, third] = [bowing(), bowing()];
    for (const both of [second, third]) await both.shoot();
    // One is yet to be drawn when it goes, and the other has been.
    second.crowd.renderOrder = 2;
    const trigger = new three.Mesh(new three.BoxGeometry(0, 0, 0), stage.lambert);
    trigger.renderOrder = 1;
    trigger.onBeforeRender = () => [second, third].forEach(({ crowd }) => (crowd.update(1), crowd.dispose()));
    stage.scene.add(trigger);
    await stage.shoot();
    trigger.removeFromParent();
    expect(countUnlike(empty, await stage.shoot())).toBe(0);
  });

  test('it outlasts the disposal of its materials and geometries, and a matrix of NaN', async () => {
    const both = bowing();
    await both.shoot();
    const { geometry, material } = both.crowd.getObjectByName('body') as Three.Mesh<never, Three.Material>;
    // 0.185 cannot draw any interleaved geometry again once it is disposed of.
    for (const part of stage.version === 'newest' ? [geometry, material] : [material]) part.dispose();
    both.update(0.3);
    both.place(2, [NaN, 0, 0]);
    await both.expectSame();
  });

  test('after a compile, it shares a frame with culled meshes and another crowd, for two cameras', async () => {
    const both = bowing();
    const other = createCrowd(stage.renderer, both.clones.group.children[0].children[0], figure.clips, {
      count: 2,
    });
    other.play(1, SWAY, { time: 0.3 });
    other.position.z = 5;
    const rocks = stage.field();
    stage.cullInstancedMesh(stage.renderer, rocks);
    rocks.position.y = -1.5;
    stage.scene.add(other, rocks);
    await stage.renderer.compileAsync(stage.scene, stage.camera);
    await both.expectSame();
    stage.camera = look(stage.camera.clone(), [9, 5, 0], [0, 0, 0]);
    await both.expectSame();
  });

  test('mirrored characters, like meshes and other crowds take no new pipeline', async () => {
    const both = bowing();
    await both.shoot();
    const compile = vi.spyOn(device, 'createRenderPipeline');
    onTestFinished(() => compile.mockRestore());
    both.place(1, [-2, 0, 2], [-1, 1, 1]);
    await both.shoot();
    const model = clone(both.clones.group.children[0].children[0]);
    model.add(model.getObjectByName('body')!.clone());
    stage.scene.add(createCrowd(stage.renderer, model, [], { count: 2 }));
    await both.shoot();
    expect(compile).not.toHaveBeenCalled();
  });

  if (stage.version === 'newest')
    test('it shows in a reflector, through a pass with several targets', async () => {
      const both = bowing();
      const mirror = tsl.reflector();
      const pool = new three.Mesh(
        new three.PlaneGeometry(30, 30),
        new three.MeshBasicNodeMaterial({ colorNode: mirror.mul(0.5) }),
      );
      const scene = new three.Scene().add(both.group, pool.rotateX(-Math.PI / 2).add(mirror.target));
      const pass = tsl
        .pass(scene, stage.camera)
        .setMRT(tsl.mrt({ output: tsl.output, normal: tsl.normalView }));
      const colorNode = pass.getTextureNode().add(pass.getTextureNode('normal').mul(0.2));
      stage.scene = new three.QuadMesh(new three.MeshBasicNodeMaterial({ colorNode })) as never;
      stage.camera = (stage.scene as unknown as Three.QuadMesh).camera as never;
      stage.renderer.setSize(128, 128, false);
      onTestFinished(() => stage.renderer.setSize(1, 1, false));
      await both.expectSame();
    });
});
