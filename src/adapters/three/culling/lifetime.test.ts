// How a culling begins and ends, and what it makes on the device.

import { expect, test } from 'vitest';
import { watchDevice } from '../../../../harness/tests/support/gpu.ts';
import { countDifferent } from '../../../../harness/tests/support/three-field.ts';
import { createRenderer } from '../../../../harness/tests/support/three-renderer.ts';
import { describeOnEachThree } from '../../../../harness/tests/support/three-stage.ts';

describeOnEachThree((stage) => {
  const { three, cullInstancedMesh, lambert, box, skyLit, field, shoot } = stage;

  test("it may begin after a render or before a compile, and calls the mesh's hooks once", async () => {
    const mesh = field();
    stage.scene.add(mesh);
    const before = await shoot();
    const levels = [{ minSize: 0.2 }, {}];
    const culling = cullInstancedMesh(stage.renderer, mesh, { levels });
    await stage.renderer.compileAsync(stage.scene, stage.camera);
    const calls = [];
    mesh.onBeforeRender = mesh.onAfterRender = function (_, __, eye) {
      if (eye === stage.camera) calls.push(this === mesh);
    };
    expect(countDifferent(await shoot(), before)).toBe(0);
    expect(calls).toEqual([true, true]);
    expect(Math.min(...(await culling.readCounts(stage.camera)))).toBeGreaterThan(0);
  });

  test('steady frames make no buffers, and disposal frees them and leaves the mesh as it was', async () => {
    const watched = watchDevice();
    const own = await createRenderer(three, { device: watched.device });
    [stage.scene, stage.target] = [skyLit(), stage.target.clone()];
    const mesh = field();
    stage.scene.add(mesh);
    const before = await shoot(stage.camera, own);
    const properties = Object.fromEntries(Object.entries(mesh));
    const culling = cullInstancedMesh(own, mesh, { occlusion: true });
    const ours = () => [...watched.alive].filter(({ label }) => /^twinmath (?!.*counts)/.test(label));
    await shoot(stage.camera, own);
    const made = ours().filter(({ label }) => label.includes('cullInstancedMesh'));
    await shoot(stage.camera, own);
    expect(made.length).toBeGreaterThan(0);
    expect(ours().filter(({ label }) => label.includes('cullInstancedMesh'))).toEqual(made);

    culling.dispose();
    culling.dispose();
    expect(ours().map(({ label }) => label)).toEqual([]);
    expect(Object.keys(mesh).filter((key) => key[0] !== '_' && mesh[key] !== properties[key])).toEqual([]);
    expect(countDifferent(await shoot(stage.camera, own), before)).toBe(0);
    expect(await culling.readCounts(stage.camera)).toBe(null);

    cullInstancedMesh(own, mesh);
    expect(countDifferent(await shoot(stage.camera, own), before)).toBe(0);
    mesh.dispose();
    expect(ours()).toEqual([]);
  });

  test('bad arguments are named', () => {
    const mesh = field(box, lambert, 1);
    const call = (options) => () => cullInstancedMesh(stage.renderer, mesh, options);
    expect(() => cullInstancedMesh({}, mesh)).toThrow('renderer is an Object; it must be a WebGPURenderer');
    expect(() => cullInstancedMesh(stage.renderer, new three.Mesh())).toThrow('it must be an InstancedMesh');
    expect(() =>
      cullInstancedMesh(new three.WebGPURenderer({ canvas: stage.renderer.domElement }), mesh),
    ).toThrow('await renderer.init()');
    expect(call({ maxDisplacement: -1 })).toThrow('maxDisplacement is -1');
    expect(call({ occlusion: 1 })).toThrow('occlusion is 1; it must be true or false');
    expect(call({ levels: [] })).toThrow('an array of 1 to 8 levels');
    expect(call({ levels: [{}, {}] })).toThrow('cullInstancedMesh: levels[0].minSize is undefined');
    expect(call({ levels: [{ geometry: mesh }] })).toThrow('levels[0].geometry is an InstancedMesh');
  });
});
