// What a crowd accepts and refuses, and what it costs.

import { clone } from 'three/addons/utils/SkeletonUtils.js';
import type * as Three from 'three/webgpu';
import { expect, test, vi } from 'vitest';
import { device, watchDevice } from '../../../../harness/tests/support/gpu.ts';
import { describeCrowds } from '../../../../harness/tests/support/three-crowd.ts';
import { createTube } from '../../../../harness/tests/support/three-figure.ts';
import { createRenderer } from '../../../../harness/tests/support/three-renderer.ts';
import { complaints } from '../../../../harness/tests/support/three-stage.ts';

/** Both versions share it, and with it the compiled kernels. */
const watched = watchDevice();

describeCrowds(({ stage, figure, createCrowd, doubles }) => {
  const { three } = stage;
  const create = (
    options: unknown = { count: 2 },
    clips: unknown = figure.clips,
    model: unknown = figure.model,
  ) => createCrowd(stage.renderer, model as never, clips as never, options as never);

  test('a clip is given by name, index or itself, and its time can be read and its speed changed', () => {
    const crowd = create({ count: 4 });
    const bow = figure.clips[1];
    expect([crowd.getClipAt(0), crowd.getTimeAt(0), crowd.capacity, crowd.count]).toEqual([null, 0, 4, 4]);
    crowd.play(0, 'bow');
    crowd.play(1, 1, { loop: false, speed: -1 });
    crowd.play(2, bow, { loop: false, time: 1.75 });
    crowd.play(3, bow, { speed: 2 });
    crowd.update(0.25);
    crowd.setSpeedAt(3, -4);
    crowd.update(0.25);
    expect([0, 1, 2, 3].map((i) => crowd.getClipAt(i) === bow && crowd.getTimeAt(i))).toEqual([
      0.5, 1.5, 2, 1.5,
    ]);
    const matrix = new three.Matrix4().makeTranslation(1, 2, 3);
    crowd.setMatrixAt(2, matrix);
    expect([1, 2].map((i) => crowd.getMatrixAt(i, new three.Matrix4()).equals(matrix))).toEqual([
      false,
      true,
    ]);
  });

  test("another file's clip finds nodes with no names through its scene", async () => {
    const [own, other] = [clone(figure.model), clone(figure.model)];
    const [clip, theirs] = [own, other].map((model) => {
      const spine = Object.assign(model.getObjectByName('spine')!, { name: '' });
      return new three.AnimationClip('bow', 2, [
        Object.assign(figure.clips[1].tracks[0].clone(), { name: `${spine.uuid}.quaternion` }),
      ]);
    });
    expect(() => create({ count: 1 }, [theirs], own)).toThrow(
      'moves an object with no name from another file',
    );
    const both = doubles({ count: 1 }, { model: own, clips: [clip] });
    both.play(0, 0, { time: 1 });
    both.update(0);
    const expected = await both.shoot();
    const crowd = create({ count: 1 }, [{ clip: theirs, scene: other }], own);
    crowd.setMatrixAt(0, both.crowd.getMatrixAt(0, new three.Matrix4()));
    crowd.play(0, theirs, { time: 1 });
    both.group.add(crowd);
    expect(await both.shoot(crowd)).toEqual(expected);
  });

  test('bad arguments of createCrowd are refused by name', async () => {
    const [sway] = figure.clips;
    const blink = new three.AnimationClip('blink', 1, [
      new three.BooleanKeyframeTrack('hat.visible', [0], [false]),
    ]);
    const levels = (geometry: unknown) => ({ count: 1, levels: [{ minSize: 1 }, { geometry }] });
    const morphed = createTube(three, 1, 3);
    morphed.morphAttributes.position = [morphed.attributes.position.clone()];
    for (const [run, message] of [
      [() => create(null), 'createCrowd: options is null; it must be { count, levels,'],
      [() => create({}), 'createCrowd: count is undefined; it must be a whole number from 1'],
      [() => create({ cont: 1 }), 'the nearest is "count"'],
      [
        () => create({ count: 1e9 }),
        /count is 1000000000, and the device's maxStorageBufferBindingSize .* hold \d+ characters/,
      ],
      [() => create({ count: 1, levels: [{}, {}] }), 'createCrowd: levels[0]'],
      [() => create(levels(new three.BoxGeometry())), 'the model has 3 meshes; it must be a function'],
      [() => create(levels(() => undefined)), `levels[1].geometry's result for the node "hat" is undefined`],
      [
        () => create(levels(() => new three.BoxGeometry())),
        '"body" is skinned, but has a geometry at levels[1] with no skinIndex',
      ],
      [() => create(levels(() => morphed)), "with 1 morph targets; it must have none, or the mesh's 2"],
      [() => create(undefined, sway), 'createCrowd: clips is an AnimationClip; it must be an array'],
      [() => create(undefined, [sway, undefined]), 'createCrowd: clips[1] is undefined'],
      [() => create(undefined, [blink]), 'the animation "blink" has the track "hat.visible"'],
      [() => create(undefined, [], { scene: figure.model }), 'it must be an Object3D, such as gltf.scene'],
      [() => create(undefined, [], new three.Group()), 'createCrowd: model has no mesh'],
      [() => create(undefined, [], figure.model.clone()), '"body" has bones outside the model'],
      [() => createCrowd({} as never, figure.model, [], { count: 1 }), 'it must be a WebGPURenderer'],
    ] as const)
      expect(run).toThrow(message);

    const renderer = await createRenderer(three, { device });
    const createOn = () => createCrowd(renderer, figure.model, [], { count: 1 });
    const builder = vi
      .spyOn(three.NodeBuilder.prototype as never, 'prebuild', 'get')
      .mockReturnValue(undefined as never);
    expect(createOn).toThrow(/a crowd cannot be drawn, because three.js r\d+ has no prebuild/);
    builder.mockRestore();
    Object.assign(renderer.backend, { isWebGLBackend: true });
    expect(createOn).toThrow(
      'createCrowd: a crowd cannot be drawn, because the renderer has fallen back to WebGL',
    );
    vi.spyOn(renderer, 'hasInitialized').mockReturnValue(false);
    expect(createOn).toThrow('await renderer.init() first');
  });

  test('a device that is too small for it is refused by the name of its limit', async () => {
    const model = new three.Mesh(new three.PlaneGeometry(1, 1, 63, 63));
    model.geometry.morphAttributes.position = [0, 1].map(() => model.geometry.attributes.position.clone());
    model.updateMorphTargets();
    for (const [limits, message] of [
      [{ maxStorageBuffersInVertexStage: 0 }, 'maxStorageBuffersInVertexStage is 0, and a crowd needs 7'],
      [{ maxStorageBufferBindingSize: 2 ** 16 }, /morph targets of .* take 131072 bytes, .* allow 65536/],
    ] as const) {
      const small = watchDevice(limits);
      const renderer = await createRenderer(three, { device: small.device });
      expect(() => createCrowd(renderer, model, [], { count: 1 })).toThrow(message);
      expect([...small.alive].filter(({ label }) => label.includes('crowd'))).toEqual([]);
    }
  });

  test('what a crowd cannot draw is refused by name', () => {
    const mesh = (geometry: Three.BufferGeometry = stage.box, material: Three.Material = stage.lambert) =>
      new three.Mesh(geometry, material);
    const painted = stage.box.clone();
    painted.morphAttributes.color = [painted.attributes.normal];
    const instanced = stage.box
      .clone()
      .setAttribute('tint', new three.InstancedBufferAttribute(new Float32Array(2), 1));
    for (const [object, message] of [
      [new three.InstancedMesh(stage.box, stage.lambert, 2), 'since it is an InstancedMesh'],
      [new three.LineSegments(stage.box), 'since it is a line'],
      [new three.Sprite(), 'since it is a sprite'],
      [new three.Points(stage.box), 'since it is a set of points'],
      [new three.LOD(), 'since it is a LOD'],
      [new three.BatchedMesh(1, 3), 'since it is a BatchedMesh'],
      [
        mesh(stage.box.clone().setIndirect(new three.IndirectStorageBufferAttribute(5, 1))),
        'an indirect draw',
      ],
      [
        mesh(stage.box.clone().setAttribute('tint', new three.StorageBufferAttribute(24, 1))),
        'a storage attribute',
      ],
      [mesh(instanced), 'with an instanced attribute'],
      [mesh(painted, new three.MeshBasicMaterial({ vertexColors: true })), 'morph targets change colours'],
      [
        mesh(stage.box, new three.MeshStandardMaterial({ displacementMap: new three.Texture() })),
        'has a displacementMap',
      ],
      [
        mesh(stage.box, new three.MeshBasicNodeMaterial({ vertexNode: stage.tsl.vec4() })),
        'has its own vertexNode',
      ],
    ] as const)
      expect(() => create(undefined, [], new three.Group().add(object))).toThrow(
        new RegExp(`^createCrowd: .*${message}`),
      );
  });

  test('bad arguments of its methods are refused, and change nothing', () => {
    const twin = figure.clips[0].clone();
    const crowd = create({ count: 2 }, [...figure.clips, twin]);
    crowd.play(0, 'bow', { time: 0.5 });
    for (const [run, message] of [
      [() => crowd.play(2, 0), 'play: index is 2; it must be a whole number from 0 to 1'],
      [() => crowd.play(0, 5), 'play: clip is 5; it must be null, or one of the 5 clips'],
      [() => crowd.play(0, 'run'), /play: clip is "run".*"sway", "bow", "leap"/],
      [() => crowd.play(0, twin.clone()), 'play: clip is the animation "sway"'],
      [() => crowd.play(0, undefined as never), 'play: clip is undefined'],
      [() => crowd.play(0, 'sway'), 'play: several clips are named "sway"'],
      [() => crowd.play(0, 0, { fade: -1 }), 'play: fade is -1'],
      [() => crowd.play(0, 0, { speed: NaN }), 'play: speed is NaN'],
      [() => crowd.play(0, 0, { time: Infinity }), 'play: time is Infinity'],
      [() => crowd.play(0, 0, { loop: three.LoopOnce as never }), 'play: loop is 2200; it must be a boolean'],
      [() => crowd.play(0, 0, { sped: 1 } as never), 'the nearest is "speed"'],
      [() => crowd.update(undefined as never), 'update: seconds is undefined'],
      [() => crowd.update(2 ** 30), 'give the seconds since the last update'],
      [() => crowd.setMatrixAt(0.5, new three.Matrix4()), 'setMatrixAt: index is 0.5'],
      [() => crowd.setMatrixAt(0, [] as never), 'it must be a Matrix4'],
      [() => (crowd.count = 3), 'crowd.count is 3; it must be a whole number from 0 to 2'],
      [() => crowd.clone(), 'a crowd cannot be cloned'],
    ] as const)
      expect(run).toThrow(message);
    expect([crowd.getClipAt(0)!.name, crowd.getTimeAt(0), crowd.count]).toEqual(['bow', 0.5, 2]);
    expect(new three.Raycaster(new three.Vector3(0, 1, 50)).intersectObject(crowd)).toEqual([]);
    crowd.dispose();
    expect(() => crowd.update(1)).toThrow('update: the crowd was disposed of');
  });

  test('it is refused in a bundle, and by another renderer', async () => {
    const [own, other] = [await createRenderer(three, { device }), await createRenderer(three, { device })];
    const crowd = createCrowd(own, figure.model, [], { count: 1 });
    stage.scene = new three.Scene().add(crowd);
    expect(() => stage.shoot(stage.camera, other)).toThrow('only by the renderer that it was made for');
    stage.scene.add(new three.BundleGroup().add(crowd));
    expect(() => stage.shoot(stage.camera, own)).toThrow('cannot be in a BundleGroup');
    expect(complaints.splice(0).join()).toContain('a BundleGroup replays its draws');
  });

  test('a frame makes no buffer and writes nothing for each character, and dispose frees all that it made', async () => {
    const renderer = await createRenderer(three, { device: watched.device });
    const model = new three.Mesh(new three.PlaneGeometry(), new three.MeshBasicMaterial());
    const slide = new three.AnimationClip('slide', 1, [
      new three.VectorKeyframeTrack('.position', [0, 1], [0, 0, 0, 1, 0, 0]),
    ]);
    stage.scene = new three.Scene();
    const bytes = [];
    const left = [];
    const totals = [];
    for (const count of [10, 2000]) {
      const crowd = createCrowd(renderer, model, [slide], { count });
      // Only calls are counted, so the adapter is given nothing to draw.
      stage.scene.add(crowd.translateZ(100));
      for (let i = 0; i < count; i++) crowd.play(i, 0);
      const frame = () => (crowd.update(0.1), stage.shoot(stage.camera, renderer));
      for (let i = 0; i < 4; i++) await frame();
      const alive = watched.alive.size;
      const write = vi.spyOn(device.queue, 'writeBuffer');
      await frame();
      bytes.push(write.mock.calls.reduce((sum, [, , data, , size]) => sum + (size ?? data.byteLength), 0));
      write.mockRestore();
      expect(
        [...watched.alive].filter(({ label }) => label.startsWith('twinmath')).length,
      ).toBeLessThanOrEqual(alive);
      crowd.dispose();
      totals.push(watched.alive.size);
      left.push(
        [...watched.alive]
          .map(({ label }) => label)
          .filter((label) => /crowd|plays|layers|animation/.test(label)),
      );
    }
    expect(bytes[1]).toBeLessThan(bytes[0] + 100);
    expect(left).toEqual([[], []]);
    // 0.185 keeps the uniforms of any object until its material is disposed of. A camera's counts are left to the collector.
    if (stage.version === 'newest') expect(totals[1]).toBe(totals[0]);
  });
});
