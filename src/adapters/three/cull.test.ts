// Each test draws a mesh and its culled twin in turn, in one scene, and holds them to the same pixels.

import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { read } from '../../../harness/build/generate/files.ts';
import { device, watchDevice } from '../../../harness/tests/support/gpu.ts';
import {
  countDifferent,
  createStage,
  readPixels,
  scatter,
} from '../../../harness/tests/support/three-field.ts';
import { createRenderer, nextFrame, stubPage } from '../../../harness/tests/support/three-renderer.ts';

/** More than fit three.js's uniform buffer, so that their matrices are vertex attributes. */
const MANY = 1080;
const complaints = [];
const onError = (event) => complaints.push(event.error.message);

beforeAll(() => {
  stubPage();
  device.addEventListener('uncapturederror', onError);
  for (const level of ['warn', 'error'])
    vi.spyOn(console, level).mockImplementation((...args) => void complaints.push(args.join(' ')));
});
afterEach(() => expect(complaints.splice(0)).toEqual([]));
afterAll(() => {
  device.removeEventListener('uncapturederror', onError);
  vi.unstubAllGlobals();
  vi.restoreAllMocks();
});

describe.each([
  ['newest', 'three', ''],
  ['oldest', 'three-oldest', '?oldest'],
])('on the %s three.js', (version, name, query) => {
  let three, tsl, cullInstancedMesh, renderer, target, scene, sun, camera, lambert, box, stage;
  const watched = watchDevice();

  beforeAll(async () => {
    three = await import(`${name}/webgpu`);
    tsl = await import(`${name}/tsl`);
    ({ cullInstancedMesh } = await import(/* @vite-ignore */ `./cull.ts${query}`));
    renderer = await createRenderer(three, { device });
    lambert = new three.MeshLambertMaterial();
    box = new three.BoxGeometry();
    stage = { ...createStage(three, 20, 128), target: new three.RenderTarget(64, 64) };
  });
  beforeEach(() => {
    ({ scene, sun, target } = stage);
    // Shadows are slow to compile and to draw, so only the tests that are about them turn them on.
    sun.castShadow = false;
    camera = look(new three.PerspectiveCamera(50, 1, 0.5, 40), [0, 7, 12], [0, 0, 0]);
    const kept = [...scene.children];
    return () => {
      for (const object of scene.children.filter((child) => !kept.includes(child))) {
        object.traverse((part) => part.isInstancedMesh && part.dispose());
        scene.remove(object);
      }
    };
  });

  function look(eye, from, at) {
    eye.position.set(...from);
    eye.lookAt(...at);
    return eye;
  }
  const skyLit = () => new three.Scene().add(new three.HemisphereLight(0xffffff, 0, 3));
  const field = (geometry = box, material = lambert, count = MANY) =>
    scatter(three, new three.InstancedMesh(geometry, material, count));

  /** 0.185 uploads edited matrices a frame late, with culling or without. */
  const FRAMES_TO_SETTLE = version === 'oldest' ? 2 : 1;

  function shoot(eye = camera, by = renderer, frames = 1) {
    for (let frame = 0; frame < frames; frame++) {
      nextFrame();
      by.setRenderTarget(target);
      by.render(scene, eye);
    }
    return readPixels(by, target);
  }

  function twins(make = field, options = {}, by = renderer) {
    const [plain, mesh] = [make(), make()];
    const group = new three.Group().add(plain, mesh);
    scene.add(group);
    const culling = cullInstancedMesh(by, mesh, options);
    let frames = 1;
    function show(shown) {
      for (const twin of [plain, mesh]) twin.visible = twin === shown;
    }
    return {
      plain,
      mesh,
      group,
      culling,
      show,
      edit(change) {
        frames = FRAMES_TO_SETTLE;
        for (const twin of [plain, mesh]) {
          change(twin);
          twin.boundingSphere = null;
        }
      },
      /** Gives the number of instances that the camera drew, or null if it drew them all. */
      async expectSame(eye = camera) {
        const images = [];
        for (const shown of [null, plain, mesh]) {
          show(shown);
          images.push(await shoot(eye, by, shown ? frames : 1));
        }
        frames = 1;
        expect(countDifferent(images[0], images[1]), 'pixels of instances').toBeGreaterThan(15);
        expect(countDifferent(images[1], images[2]), 'pixels that differ').toBe(0);
        return (await culling.readCounts(eye))?.reduce((sum, count) => sum + count) ?? null;
      },
      async expectCulled(eye = camera) {
        const drawn = await this.expectSame(eye);
        expect(drawn).toBeGreaterThan(0);
        expect(drawn).toBeLessThan(mesh.count / 2);
      },
    };
  }

  /** The instances whose spheres three.js's own frustum keeps. */
  function inFrustum(mesh, eye) {
    const matrix = new three.Matrix4().multiplyMatrices(eye.projectionMatrix, eye.matrixWorldInverse);
    const frustum = new three.Frustum().setFromProjectionMatrix(
      matrix,
      eye.coordinateSystem,
      eye.reversedDepth,
    );
    return Array.from({ length: mesh.count }, (_, i) =>
      mesh.geometry.boundingSphere.clone().applyMatrix4(mesh.getMatrixAt(i, matrix)),
    ).filter((sphere) => frustum.intersectsSphere(sphere)).length;
  }

  test('it is the version that package.json names', () => {
    const { peerDependencies, devDependencies } = JSON.parse(read('package.json'));
    const range = version === 'oldest' ? peerDependencies.three : devDependencies.three;
    expect(range).toContain(`0.${three.REVISION}.`);
  });

  test.each([MANY, 300])(
    '%i lit and coloured instances, whose material another mesh shares',
    async (count) => {
      sun.castShadow = count === MANY;
      const pair = twins(() => field(box, lambert, count));
      const other = scatter(three, new three.InstancedMesh(box, lambert, count), 2);
      scene.add(other);
      cullInstancedMesh(renderer, other);
      expect(await pair.expectSame()).toBe(inFrustum(pair.mesh, camera));
      expect(pair.mesh.material).toBe(lambert);
    },
  );

  test.each([MANY, 300])('%i instances follow setMatrixAt, setColorAt and count', async (count) => {
    const pair = twins(() => field(box, lambert, count));
    await pair.expectCulled();
    pair.edit((mesh) => scatter(three, mesh, 3));
    await pair.expectCulled();
    pair.edit((mesh) => {
      mesh.setMatrixAt(count - 1, new three.Matrix4().makeScale(3, 3, 3).setPosition(0, 4, 5));
      mesh.instanceMatrix.addUpdateRange(16 * (count - 1), 16);
      mesh.instanceMatrix.needsUpdate = true;
    });
    await pair.expectCulled();
    for (const used of [count / 3, count]) {
      pair.edit((mesh) => (mesh.count = used));
      expect(await pair.expectSame()).toBe(inFrustum(pair.mesh, camera));
    }
  });

  test('dynamic matrices, and those that a shader writes, need no needsUpdate', async () => {
    const dynamic = twins(() => {
      const mesh = field();
      mesh.instanceMatrix.setUsage(three.DynamicDrawUsage);
      return mesh;
    });
    await dynamic.expectCulled();
    dynamic.edit(({ instanceMatrix: { array } }) =>
      array.forEach((x, i) => i % 16 === 12 && (array[i] = x + 30)),
    );
    await dynamic.expectCulled();
    dynamic.show(null);

    const moved = twins(() => {
      const mesh = field();
      mesh.instanceMatrix = new three.StorageInstancedBufferAttribute(mesh.instanceMatrix.array, 16);
      return mesh;
    });
    await moved.expectCulled();
    const shift = tsl.uniform(new three.Matrix4().makeTranslation(30, 0, 0));
    moved.edit(({ instanceMatrix }) => {
      const matrix = tsl.storage(instanceMatrix, 'mat4', MANY).element(tsl.instanceIndex);
      renderer.compute(
        tsl
          .Fn(() => void matrix.assign(shift.mul(matrix)))()
          .compute(MANY),
      );
    });
    await moved.expectCulled();
  });

  test('mirrored and sheared instances, in a mesh whose parents move, turn and stretch', async () => {
    const pair = twins(() => {
      const mesh = field(box.clone().translate(1, 0, -2));
      const matrix = new three.Matrix4();
      // Its columns are nearly parallel, so it stretches the diagonal far more than any of them is long.
      const shear = new three.Matrix4().set(2, 1.9, 1.9, 0, 0, 0.3, 0, 0, 0, 0, 0.3, 0, 0, 0, 0, 1);
      const mirror = new three.Matrix4().makeScale(-1, 1, 1);
      for (let i = 0; i < MANY; i++) {
        mesh.getMatrixAt(i, matrix);
        mesh.setMatrixAt(i, matrix.multiply(i % 2 ? shear : mirror));
      }
      return mesh;
    });
    await pair.expectCulled();
    pair.group.position.set(9, 1, -20);
    pair.group.scale.set(1.5, 0.7, -0.8);
    pair.edit((mesh) => mesh.rotation.set(0.02, 0.8, 0));
    await pair.expectCulled();
    pair.group.scale.y = 0;
    await pair.expectCulled();
  });

  test("what three.js's own rounding may bring into view is kept", async () => {
    scene = skyLit();
    const pair = twins();
    pair.group.position.x = 6.4e6;
    await pair.expectCulled(look(camera, [6.4e6, 7, 12], [6.4e6, 0, 0]));

    // With so close a near plane, depth in f32 cannot tell the far plane from a few units past it.
    pair.group.position.x = 0;
    pair.edit((mesh) => {
      mesh.count = 2;
      mesh.setMatrixAt(0, new three.Matrix4().makeTranslation(1, 0, -4));
      mesh.setMatrixAt(1, new three.Matrix4().makeTranslation(0, 0, -1003));
      mesh.instanceMatrix.needsUpdate = true;
    });
    expect(await pair.expectSame(new three.PerspectiveCamera(50, 1, 0.01, 1000))).toBe(2);
    pair.culling.dispose();
  });

  // 0.185 goes on drawing the old attribute.
  if (version === 'newest')
    test('instanceMatrix may be replaced by a longer one', async () => {
      const pair = twins(() => field(box, lambert, 300));
      await pair.expectCulled();
      pair.edit((mesh) => {
        const { instanceMatrix, instanceColor } = field();
        Object.assign(mesh, { instanceMatrix, instanceColor, count: MANY });
      });
      expect(await pair.expectSame()).toBe(inFrustum(pair.mesh, camera));
    });

  test('a shear is kept when only its far tip is in view', async () => {
    const pair = twins(() => {
      const mesh = field(box, lambert, 1);
      return mesh.setMatrixAt(0, new three.Matrix4().set(9, 9, 9, -12, 0, 1, 0, 2, 0, 0, 1, 0, 0, 0, 0, 1));
    });
    // three.js's own bounds use the longest column, and lose it.
    pair.edit((mesh) => (mesh.frustumCulled = false));
    const eye = look(new three.OrthographicCamera(-2, 2, 2, -2, 0, 20), [0, 2, 10], [0, 2, 0]);
    expect(await pair.expectSame(eye)).toBe(1);
    expect(inFrustum(pair.mesh, eye)).toBe(0);
  });

  test('the shadow maps of directional, spot and point lights have lists of their own', async () => {
    sun.castShadow = true;
    const spot = look(new three.SpotLight(0xffffff, 900, 40, 0.5), [-18, 8, 0], [0, 0, 0]);
    const bulb = look(new three.PointLight(0xffffff, 200, 20), [3, 6, 10], [0, 0, 0]);
    for (const light of [spot, bulb]) {
      light.castShadow = true;
      light.shadow.mapSize.setScalar(64);
      scene.add(light);
    }
    const pair = twins();
    await pair.expectCulled();
    const counts = [];
    for (const { shadow } of [sun, spot, bulb]) {
      counts.push(...(await pair.culling.readCounts(shadow.camera)));
      expect(counts.at(-1)).toBe(inFrustum(pair.mesh, shadow.camera));
    }
    expect(new Set([...counts, inFrustum(pair.mesh, camera)]).size).toBe(4);
  });

  test('several cameras in one frame, and a render inside a render', async () => {
    const pair = twins();
    const eyes = [
      camera,
      look(new three.PerspectiveCamera(30, 1, 1, 60), [30, 9, 0], [45, 0, 9]),
      look(new three.OrthographicCamera(-9, 9, 9, -9, -5, 40), [-30, 20, 5], [-30, 0, 0]),
    ];
    const targets = eyes.map(() => target.clone());
    const monitor = new three.Mesh(box, lambert);
    Object.assign(monitor, { renderOrder: 1, frustumCulled: false });
    monitor.onBeforeRender = (_, __, eye) => {
      if (eye !== eyes[1]) return;
      renderer.setRenderTarget(targets[2]);
      renderer.render(scene, eyes[2]);
      renderer.setRenderTarget(targets[1]);
    };
    scene.add(monitor);
    const frames = [];
    for (const shown of [pair.plain, pair.mesh]) {
      pair.show(shown);
      nextFrame();
      for (const i of [0, 1]) {
        renderer.setRenderTarget(targets[i]);
        renderer.render(scene, eyes[i]);
      }
      frames.push(await Promise.all(targets.map((each) => readPixels(renderer, each))));
    }
    for (const [i, eye] of eyes.entries()) {
      expect(countDifferent(frames[0][i], frames[1][i])).toBe(0);
      expect(await pair.culling.readCounts(eye)).toEqual([inFrustum(pair.mesh, eye)]);
    }
  });

  test('a camera that was never drawn with, under reversed depth', async () => {
    const reversed = await createRenderer(three, { device, reversedDepthBuffer: true });
    [scene, target] = [skyLit(), target.clone()];
    const pair = twins(field, undefined, reversed);
    for (const eye of [
      camera,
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

  test('groups of materials, geometry with no index, a draw range, wireframe and transparency', async () => {
    const glass = new three.MeshBasicMaterial({ transparent: true, opacity: 0.5, side: three.DoubleSide });
    const wire = new three.MeshBasicMaterial({ wireframe: true });
    for (const geometry of [box.clone(), box.toNonIndexed()]) {
      geometry.setDrawRange(3, 30);
      const pair = twins(() => field(geometry, [lambert, glass, lambert, wire, glass, lambert]));
      await pair.expectCulled();
      pair.show(null);
    }
  });

  test("a material's own instanceIndex and instanced attributes stay with their instances", async () => {
    const ramp = Float32Array.from({ length: 3 * MANY }, (_, i) => (i % 7) / 7);
    const geometry = box.clone();
    geometry.setAttribute('tint', new three.InstancedBufferAttribute(ramp, 3));
    const bytes = Uint8Array.from({ length: 4 * MANY }, (_, i) => 37 * i);
    geometry.setAttribute('shade', new three.InstancedBufferAttribute(bytes, 4, true));
    const material = new three.MeshBasicNodeMaterial();
    const own = tsl.instancedBufferAttribute(
      new three.InstancedBufferAttribute(ramp.toReversed(), 3),
      'vec3',
    );
    const stored = tsl.instancedArray(ramp.slice(0, MANY), 'float').element(tsl.instanceIndex);
    material.colorNode = tsl
      .vec3(tsl.hash(tsl.instanceIndex), stored, tsl.attribute('shade', 'vec4').y)
      .add(tsl.attribute('tint', 'vec3'), own)
      .div(3);
    await twins(() => field(geometry, material)).expectCulled();
  });

  test('motion vectors compare each instance with where it was', async () => {
    [scene, target] = [new three.Scene(), new three.RenderTarget(64, 64)];
    target.texture.name = 'velocity';
    const material = new three.MeshBasicMaterial();
    const pair = twins(() => field(box, material));
    renderer.setMRT(tsl.mrt({ velocity: tsl.vec4(tsl.velocity.abs().mul(4), 0, 1) }));
    const images = [];
    for (const shown of [pair.plain, pair.mesh]) {
      pair.show(shown);
      await shoot();
      for (let i = 0; i < MANY; i++) shown.instanceMatrix.array[16 * i + 12] += (i % 5) / 4;
      shown.instanceMatrix.needsUpdate = true;
      images.push(await shoot(camera, renderer, FRAMES_TO_SETTLE));
    }
    renderer.setMRT(null);
    expect(new Set(images[0]).size).toBeGreaterThan(10);
    expect(countDifferent(...images)).toBe(0);
    expect(await pair.culling.readCounts(camera)).toEqual([inFrustum(pair.mesh, camera)]);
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
        const size = radius / center.distanceTo(camera.position) / Math.tan((25 * Math.PI) / 180);
        if (minSizes.findIndex((least) => size >= least) !== level)
          mesh.setMatrixAt(i, matrix.makeScale(0, 0, 0));
      }
      return mesh;
    });
    const counts = await pair.culling.readCounts(camera);
    pair.show(null);
    scene.add(...byHand);
    expect(countDifferent(await shoot(), culled)).toBe(0);
    expect(Math.min(...counts)).toBeGreaterThan(5);
    expect(counts[0] + counts[1]).toBeLessThan(inFrustum(pair.mesh, camera));
  });

  /** A wall that is drawn first, and hides most of the field from `camera`. */
  function buildWall() {
    const wall = new three.Mesh(new three.BoxGeometry(12, 6, 0.2), lambert);
    wall.renderOrder = -1;
    wall.position.set(-4, 3, 6);
    look(camera, [0, 3, 12], [0, 1, 0]).far = 70;
    camera.updateProjectionMatrix();
    scene.add(wall);
    return wall;
  }

  test.each([
    ['forward depth and a stencil', {}, { stencilBuffer: true }],
    ['reversed depth and multisampling', { reversedDepthBuffer: true }, { samples: 4 }],
  ])(
    'occlusion changes no pixel on a first frame, after a cut or as things move, with %s',
    async (_, own, kind) => {
      const by = own.reversedDepthBuffer ? await createRenderer(three, { device, ...own }) : renderer;
      [scene, target] = [skyLit(), new three.RenderTarget(64, 64, kind)];
      const wall = buildWall();
      // Under reversed depth, 0.185 draws in the reverse of renderOrder.
      if (version === 'oldest' && by !== renderer) wall.renderOrder = 1;
      const halves = box.clone();
      halves.groups = [0, 18].map((start) => ({ start, count: 18, materialIndex: 0 }));
      const make = () => field(halves, [lambert]);
      const pair = twins(make, { occlusion: true, levels: [{ minSize: 0.1 }, {}] }, by);
      await pair.expectCulled();
      expect(await pair.expectSame()).toBeLessThan(inFrustum(pair.mesh, camera) / 2);

      const changes = [
        () => (wall.position.x = 4),
        () => look(camera, [20, 2, -20], [0, 1, 0]),
        () => (pair.group.rotation.y = 2),
        () => target.setSize(128, 37),
      ];
      for (const change of changes) {
        change();
        pair.show(pair.plain);
        const plain = await shoot(camera, by);
        pair.show(pair.mesh);
        expect(countDifferent(plain, await shoot(camera, by))).toBe(0);
      }
      pair.culling.dispose();
    },
  );

  test('occlusion keeps a scissor and shadows, and is left out where it would show', async () => {
    sun.castShadow = true;
    buildWall();
    const material = lambert.clone();
    const pair = twins(() => field(box, material), { occlusion: true });
    target = target.clone();
    target.scissor.set(9, 0, 50, 50);
    target.scissorTest = true;
    renderer.setScissorTest(true);
    await pair.expectSame();
    expect(await pair.expectSame()).toBeLessThan(inFrustum(pair.mesh, camera) / 2);
    expect(await pair.culling.readCounts(sun.shadow.camera)).toEqual([
      inFrustum(pair.mesh, sun.shadow.camera),
    ]);
    renderer.setScissorTest(false);
    sun.castShadow = false;

    target = new three.RenderTarget(64, 64);
    target.viewport.set(20, 0, 44, 64);
    expect(await pair.expectSame()).toBe(inFrustum(pair.mesh, camera));
    pair.show(null);
    target = new three.RenderTarget(64, 64);
    for (const values of [
      { depthTest: false },
      { depthNode: tsl.float(0.1) },
      { transparent: true, opacity: 0.5 },
    ]) {
      const other = Object.assign(new three.MeshBasicNodeMaterial(), values);
      const shown = twins(() => field(box, other), { occlusion: true });
      expect(await shown.expectSame()).toBe(inFrustum(shown.mesh, camera));
      shown.show(null);
    }
  });

  test('vertices that a material, a morph target or an edit moves are kept', async () => {
    const windy = new three.MeshBasicNodeMaterial();
    windy.positionNode = tsl.positionLocal.add(tsl.vec3(4, 0, 0));
    const blown = twins(() => field(box, windy), { maxDisplacement: 4 });
    await blown.expectCulled();
    blown.show(null);

    const geometry = box.clone();
    geometry.morphAttributes.position = [box.clone().scale(3, 3, 3).attributes.position];
    const morphed = twins(
      () => {
        const mesh = field(geometry, lambert, 600);
        // 0.185 cannot draw instances that have influences of their own.
        if (version === 'oldest') return Object.assign(mesh, { morphTargetInfluences: [1] });
        for (let i = 0; i < 600; i++) mesh.setMorphAt(i, { morphTargetInfluences: [(i % 5) / 4] });
        mesh.morphTexture.needsUpdate = true;
        return mesh;
      },
      { maxDisplacement: 3 },
    );
    await morphed.expectCulled();
    morphed.show(null);

    const growing = box.clone();
    const edited = twins(() => field(growing));
    await edited.expectCulled();
    growing.attributes.position.applyMatrix4(new three.Matrix4().makeScale(6, 1, 1)).needsUpdate = true;
    await edited.expectCulled();
  });

  test('what cannot be culled throws at the call, and is drawn whole if it comes later', async () => {
    const refusal = (mesh, options) => () => cullInstancedMesh(renderer, mesh, options);
    const having = (values) => field(box, Object.assign(new three.MeshBasicNodeMaterial(), values), 1);
    const morphing = box.clone();
    morphing.morphAttributes.position = [box.attributes.position];
    const tinted = box
      .clone()
      .setAttribute('tint', new three.InstancedBufferAttribute(new Float32Array(1), 1));
    expect(refusal(having({ positionNode: tsl.vec3() }))).toThrow(
      /positionNode, which moves.*maxDisplacement/,
    );
    expect(refusal(having({ displacementMap: new three.Texture() }))).toThrow('has a displacementMap');
    expect(refusal(having({ vertexNode: tsl.vec4() }), { maxDisplacement: 1 })).toThrow('its own vertexNode');
    expect(refusal(field(box, new three.SpriteNodeMaterial(), 1))).toThrow('its own setupPositionView');
    expect(refusal(field(morphing, lambert, 1))).toThrow('a morph target');
    expect(refusal(field(tinted, lambert, 1), { levels: [{ geometry: box }] })).toThrow('attribute "tint"');
    expect(refusal(Object.assign(field(box, lambert, 1), { occlusionTest: true }))).toThrow(
      'an occlusionTest',
    );
    const indirect = box.clone().setIndirect(new three.IndirectStorageBufferAttribute(5, 1));
    expect(refusal(field(indirect, lambert, 1))).toThrow('an indirect draw of its own');
    const computed = box.clone().setAttribute('position', new three.StorageBufferAttribute(24, 3));
    expect(refusal(field(computed, lambert, 1))).toThrow('its positions in a storage buffer');
    const levels = [{ geometry: new three.OctahedronGeometry() }];
    expect(refusal(field(box, [lambert], 1), { levels })).toThrow('must have groups');

    const material = new three.MeshBasicNodeMaterial();
    const pair = twins(() => field(box, material));
    expect(refusal(pair.mesh)).toThrow('culls the mesh already');
    await pair.expectCulled();
    const [left, right] = [camera.clone(), look(camera.clone(), [30, 7, 12], [30, 0, 0])];
    for (const [i, eye] of [left, right].entries()) {
      eye.viewport = new three.Vector4(32 * i, 0, 32, 64);
      eye.updateMatrixWorld();
    }
    expect(await pair.expectSame(new three.ArrayCamera([left, right]))).toBe(null);
    Object.assign(material, { positionNode: tsl.positionLocal.add(tsl.vec3(9, 0, 0)), needsUpdate: true });
    expect(await pair.expectSame()).toBe(null);
    expect(complaints.splice(0)).toEqual([
      expect.stringContaining('every instance is drawn, because an ArrayCamera'),
      expect.stringContaining('every instance is drawn, because a MeshBasicNodeMaterial has a positionNode'),
    ]);
  });

  test('a BundleGroup draws every instance, so that a replay from elsewhere loses none', async () => {
    scene = new three.Scene();
    const material = new three.MeshBasicMaterial();
    const pair = twins(() => field(box, material));
    scene.add(new three.BundleGroup().add(pair.mesh));
    pair.show(pair.mesh);
    await shoot();
    const replayed = await shoot(look(camera, [30, 7, 12], [30, 0, 0]));
    scene = new three.Scene().add(field(box, material));
    expect(countDifferent(await shoot(), replayed)).toBe(0);
    expect(complaints.splice(0)).toEqual([expect.stringContaining('because a BundleGroup')]);
    pair.culling.dispose();
  });

  test("it may begin after a render or before a compile, and calls the mesh's hooks once", async () => {
    const mesh = field();
    scene.add(mesh);
    const before = await shoot();
    const levels = [{ minSize: 0.2 }, {}];
    const culling = cullInstancedMesh(renderer, mesh, { levels });
    await renderer.compileAsync(scene, camera);
    const calls = [];
    mesh.onBeforeRender = mesh.onAfterRender = function (_, __, eye) {
      if (eye === camera) calls.push(this === mesh);
    };
    expect(countDifferent(await shoot(), before)).toBe(0);
    expect(calls).toEqual([true, true]);
    expect(Math.min(...(await culling.readCounts(camera)))).toBeGreaterThan(0);
  });

  test('steady frames make no buffers, and disposal frees them and leaves the mesh as it was', async () => {
    const own = await createRenderer(three, { device: watched.device });
    [scene, target] = [skyLit(), target.clone()];
    const mesh = field();
    scene.add(mesh);
    const before = await shoot(camera, own);
    const properties = Object.fromEntries(Object.entries(mesh));
    const culling = cullInstancedMesh(own, mesh, { occlusion: true });
    const ours = () => [...watched.alive].filter(({ label }) => /^twinmath (?!.*counts)/.test(label));
    await shoot(camera, own);
    const made = ours().filter(({ label }) => label.includes('cullInstancedMesh'));
    await shoot(camera, own);
    expect(made.length).toBeGreaterThan(0);
    expect(ours().filter(({ label }) => label.includes('cullInstancedMesh'))).toEqual(made);

    culling.dispose();
    culling.dispose();
    expect(ours().map(({ label }) => label)).toEqual([]);
    expect(Object.keys(mesh).filter((key) => key[0] !== '_' && mesh[key] !== properties[key])).toEqual([]);
    expect(countDifferent(await shoot(camera, own), before)).toBe(0);
    expect(await culling.readCounts(camera)).toBe(null);

    cullInstancedMesh(own, mesh);
    expect(countDifferent(await shoot(camera, own), before)).toBe(0);
    mesh.dispose();
    expect(ours()).toEqual([]);
  });

  test('bad arguments are named', () => {
    const mesh = field(box, lambert, 1);
    const call = (options) => () => cullInstancedMesh(renderer, mesh, options);
    expect(() => cullInstancedMesh({}, mesh)).toThrow('renderer is an Object; it must be a WebGPURenderer');
    expect(() => cullInstancedMesh(renderer, new three.Mesh())).toThrow('it must be an InstancedMesh');
    expect(() => cullInstancedMesh(new three.WebGPURenderer({ canvas: renderer.domElement }), mesh)).toThrow(
      'await renderer.init()',
    );
    expect(call({ maxDisplacement: -1 })).toThrow('maxDisplacement is -1');
    expect(call({ occlusion: 1 })).toThrow('occlusion is 1; it must be true or false');
    expect(call({ levels: [] })).toThrow('an array of 1 to 8 levels');
    expect(call({ levels: [{}, {}] })).toThrow('cullInstancedMesh: levels[0].minSize is undefined');
    expect(call({ levels: [{ geometry: mesh }] })).toThrow('levels[0].geometry is an Object');
  });
});
