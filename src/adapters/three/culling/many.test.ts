// The culled meshes of a renderer share their work, and each is still drawn as if it were alone.

import { expect, onTestFinished, test, vi } from 'vitest';
import { device, watchDevice } from '../../../../harness/tests/support/gpu.ts';
import { countDifferent, look, scatter } from '../../../../harness/tests/support/three-field.ts';
import { createRenderer, nextFrame } from '../../../../harness/tests/support/three-renderer.ts';
import { describeOnEachThree, MANY } from '../../../../harness/tests/support/three-stage.ts';

const COUNTED = {
  GPUQueue: ['submit', 'writeBuffer'],
  GPUDevice: ['createBuffer', 'createTexture', 'createBindGroup'],
  GPUCommandEncoder: ['beginComputePass', 'beginRenderPass', 'copyBufferToBuffer'],
  GPUComputePassEncoder: ['dispatchWorkgroups'],
};

/** The fewest calls of each kind in three frames. The runtime does some upkeep in every few hundredth. */
function callsIn(frame) {
  const spies = Object.entries(COUNTED).flatMap(([type, names]) =>
    names.map((name) => [name, vi.spyOn(globalThis[type].prototype, name)]),
  );
  const least = {};
  for (let i = 0; i < 3; i++) {
    frame();
    for (const [name, spy] of spies) {
      least[name] = Math.min(least[name] ?? Infinity, spy.mock.calls.length);
      spy.mockClear();
    }
  }
  for (const [, spy] of spies) spy.mockRestore();
  return least;
}

describeOnEachThree((stage) => {
  const { version, three, tsl, cullInstancedMesh, box, sun, shoot, inFrustum } = stage;
  const unlit = new three.MeshBasicMaterial();
  // 0.185 builds a shader for each mesh, and keeps the matrices among its uniforms if the count is low.
  const [SEVERAL, count] = version === 'newest' ? [30, 2] : [2, MANY];

  function addMeshes(counts, material = unlit) {
    const meshes = counts.map((length, i) =>
      scatter(three, new three.InstancedMesh(box, material, length), i + 1, 100 / Math.sqrt(length)),
    );
    for (const mesh of meshes) mesh.frustumCulled = mesh.receiveShadow = false;
    stage.scene.add(...meshes);
    return meshes;
  }

  /** Only calls are counted, so the adapter is given little to draw. */
  const addSeveral = () => addMeshes(Array(SEVERAL).fill(MANY)).map((mesh) => Object.assign(mesh, { count }));

  function frame() {
    nextFrame();
    stage.renderer.setRenderTarget(stage.target);
    stage.renderer.render(stage.scene, stage.camera);
  }

  function steadyCalls(before = () => {}) {
    const whole = () => (before(), frame());
    for (let i = 0; i < 2; i++) whole();
    return callsIn(whole);
  }

  /** What the culling adds to the calls of a frame. */
  function addedCalls(meshes, options, before) {
    const plain = steadyCalls(before);
    const cullings = meshes.map((mesh) => cullInstancedMesh(stage.renderer, mesh, options));
    const culled = steadyCalls(before);
    for (const culling of cullings) culling.dispose();
    return Object.fromEntries(Object.entries(culled).map(([name, calls]) => [name, calls - plain[name]]));
  }

  const ONE_CULL = {
    submit: 1,
    // The tables, the kernels' parameters, and the flag that frees those.
    writeBuffer: 3,
    beginComputePass: 1,
    dispatchWorkgroups: 4,
    beginRenderPass: 0,
    copyBufferToBuffer: 0,
    createBuffer: 0,
    createTexture: 0,
    createBindGroup: 0,
  };

  test('a view takes one submit, one pass and the same few writes, however many meshes it has', () => {
    stage.scene = new three.Scene();
    const meshes = addSeveral();
    expect(addedCalls(meshes.slice(0, 1))).toEqual(ONE_CULL);
    expect(addedCalls(meshes)).toEqual(ONE_CULL);
    const edit = () => meshes.forEach(({ instanceMatrix }) => (instanceMatrix.needsUpdate = true));
    expect(addedCalls(meshes, {}, edit)).toEqual({ ...ONE_CULL, copyBufferToBuffer: SEVERAL });

    const occluded = addedCalls(meshes, { occlusion: true });
    expect(occluded).toMatchObject({ submit: 1, beginRenderPass: 1, beginComputePass: 3, createBuffer: 0 });
    expect(occluded).toEqual(addedCalls(meshes.slice(0, 1), { occlusion: true }));

    meshes.forEach((mesh, i) => (i % 2 ? (mesh.visible = false) : mesh.layers.set(1)));
    expect(Object.values(addedCalls(meshes, {}, edit)).filter(Boolean)).toEqual([]);
  });

  if (version === 'newest')
    test('each shadow map is one more view', () => {
      sun.castShadow = true;
      stage.scene.add(sun.clone());
      const added = addedCalls(addSeveral());
      expect(added).toMatchObject({ submit: 3, beginComputePass: 3, dispatchWorkgroups: 12 });
    });

  if (version === 'newest')
    test('only the instances below the count are copied, and a camera that shows nothing culls nothing', () => {
      stage.scene = new three.Scene();
      const [mesh] = addMeshes([MANY]);
      Object.assign(mesh, { count: 3, instanceColor: null });
      cullInstancedMesh(stage.renderer, mesh);
      const copy = vi.spyOn(GPUCommandEncoder.prototype, 'copyBufferToBuffer');
      onTestFinished(() => copy.mockRestore());
      for (const used of [3, 2, 5, 5]) {
        mesh.count = used;
        frame();
      }
      const ours = copy.mock.calls.filter((call) => call[2].label.includes('cullInstancedMesh'));
      expect(ours.map((call) => call[4] / 64).slice(-2)).toEqual([3, 5]);
      copy.mockRestore();
      stage.camera.scale.setScalar(0);
      expect(steadyCalls()).toMatchObject({ submit: 1, beginComputePass: 0 });
    });

  /** The scene as it is now, with no culling, from a renderer of its own. */
  let other;
  async function expectAsUnculled(by = stage.renderer) {
    other ??= await createRenderer(three, { device });
    const own = stage.target;
    const culled = await shoot(stage.camera, by, stage.framesToSettle);
    stage.target = own.clone();
    const plain = await shoot(stage.camera, other, stage.framesToSettle);
    stage.target = own;
    expect(new Set(plain).size).toBeGreaterThan(10);
    expect(countDifferent(plain, culled)).toBe(0);
  }

  test.each([
    ['one page', undefined],
    ['many pages', { maxStorageBufferBindingSize: 2 ** 17 }],
  ])('meshes in %s keep their own instances as others come, go and change', async (_, limits) => {
    const by = limits ? await createRenderer(three, { device: watchDevice(limits).device }) : stage.renderer;
    [stage.scene, stage.target] = [new three.Scene(), stage.target.clone()];
    const cullings = new Map();
    const cull = (mesh, i) =>
      cullings.set(mesh, cullInstancedMesh(by, mesh, { levels: i % 2 ? [{ minSize: 0.1 }, {}] : [{}] }));
    const meshes = addMeshes([MANY, 33, 2048, 1025]);
    meshes.forEach(cull);
    const changes = [
      () => {},
      () => addMeshes([1500]).forEach((mesh) => cull(mesh.translateX(1), 0)),
      () => {
        // On 0.185 the second renderer, which does not cull, misses the edit.
        if (version === 'newest') scatter(three, meshes[2], 9);
        meshes[0].count = 500;
        cullings.get(meshes[3]).dispose();
        cullings.delete(meshes[3]);
      },
      () => (meshes[0].count = 0),
    ];
    for (const change of changes) {
      change();
      await expectAsUnculled(by);
      for (const [mesh, culling] of cullings) {
        const counts = await culling.readCounts(stage.camera);
        if (mesh.position.x === 0) expect(counts.reduce((sum, drawn) => sum + drawn)).toBe(inFrustum(mesh));
      }
    }
  });

  test('an edit that is uploaded later in the same render is culled as it is drawn', async () => {
    stage.scene = new three.Scene();
    const [mesh] = addMeshes([MANY]);
    mesh.instanceMatrix = new three.StorageInstancedBufferAttribute(mesh.instanceMatrix.array, 16);
    const matrix = tsl.storage(mesh.instanceMatrix, 'mat4', MANY).element(tsl.instanceIndex);
    const place = tsl.uniform(0);
    const move = tsl.Fn(
      () => void matrix.element(3).x.assign(place.add(tsl.hash(tsl.instanceIndex).mul(20))),
    );
    const step = move().compute(MANY);
    mesh.onBeforeRender = (by) => void ((place.value = 500), by.compute(step));
    mesh.onAfterRender = (by) => void ((place.value = -10), by.compute(step));
    cullInstancedMesh(stage.renderer, mesh);
    await expectAsUnculled();
  });

  test('late phases wait for each other, but not past a draw whose order matters', async () => {
    [stage.scene, stage.target] = [new three.Scene(), new three.RenderTarget(64, 64)];
    look(stage.camera, [0, 3, 12], [0, 1, 0]);
    const meshes = addMeshes([MANY, MANY]);
    const cullings = meshes.map((mesh) => cullInstancedMesh(stage.renderer, mesh, { occlusion: true }));
    const pane = new three.Mesh(new three.PlaneGeometry(12, 6).translate(-4, 3, 6));
    stage.scene.add(pane);
    // The pane is then drawn after the meshes.
    for (const by of [stage.renderer, (other ??= await createRenderer(three, { device }))]) {
      by.sortObjects = false;
      onTestFinished(() => void (by.sortObjects = true));
    }
    for (const values of [
      { transparent: true, opacity: 0.5 },
      { colorWrite: false },
      { depthWrite: false },
      { colorNode: tsl.viewportTexture(tsl.screenUV.flipX()) },
      {},
    ]) {
      pane.material = new three.MeshBasicNodeMaterial(values);
      // A new camera has no history, so all that it sees is drawn late.
      stage.camera = stage.camera.clone();
      const { framesToSettle } = stage;
      stage.framesToSettle = 1;
      await expectAsUnculled().finally(() => (stage.framesToSettle = framesToSettle));
    }
    for (const [i, culling] of cullings.entries())
      expect((await culling.readCounts(stage.camera))[0]).toBeLessThan(0.6 * inFrustum(meshes[i]));
  });

  test('a render that throws leaves the next one right, and the memory can still be freed', async () => {
    const watched = watchDevice();
    const by = await createRenderer(three, { device: watched.device });
    [stage.scene, stage.target] = [new three.Scene(), stage.target.clone()];
    const [mesh] = addMeshes([MANY]);
    const culling = cullInstancedMesh(by, mesh);
    mesh.onAfterRender = vi.fn().mockImplementationOnce(() => {
      throw new Error('in a hook');
    });
    expect(() => shoot(stage.camera, by)).toThrow('in a hook');
    await expectAsUnculled(by);

    // So does one that is nested in another, which catches the error.
    const inner = stage.target.clone();
    mesh.onAfterRender
      .mockImplementationOnce(() => {
        by.setRenderTarget(inner);
        expect(() => by.render(stage.scene, stage.camera)).toThrow('in a nested hook');
        by.setRenderTarget(stage.target);
      })
      .mockImplementationOnce(() => {
        throw new Error('in a nested hook');
      });
    await expectAsUnculled(by);
    culling.dispose();
    expect([...watched.alive].filter(({ label }) => /^twinmath (?!.*counts)/.test(label))).toEqual([]);
  });
});
