// Instances and their materials are drawn the same with culling as without.

import { expect, test } from 'vitest';
import { read } from '../../../../harness/build/generate/files.ts';
import { countDifferent, look, scatter } from '../../../../harness/tests/support/three-field.ts';
import { describeOnEachThree, MANY } from '../../../../harness/tests/support/three-stage.ts';
import { PEERS } from '../../peers.ts';
import { NEWEST_TESTED } from '../version.ts';

describeOnEachThree((stage) => {
  const {
    version,
    three,
    tsl,
    cullInstancedMesh,
    lambert,
    box,
    sun,
    skyLit,
    field,
    twins,
    shoot,
    inFrustum,
  } = stage;

  test('it is the version that we claim', () => {
    const { devDependencies } = JSON.parse(read('package.json'));
    const range = version === 'oldest' ? PEERS.three.oldest : devDependencies.three;
    expect(range).toContain(`0.${three.REVISION}.`);
    expect(devDependencies.three).toContain(`0.${NEWEST_TESTED}.`);
  });

  test.each([MANY, 300])(
    '%i lit and coloured instances, whose material another mesh shares',
    async (count) => {
      sun.castShadow = count === MANY;
      const pair = twins(() => field(box, lambert, count));
      const other = scatter(three, new three.InstancedMesh(box, lambert, count), 2);
      stage.scene.add(other);
      cullInstancedMesh(stage.renderer, other);
      expect(await pair.expectSame()).toBe(inFrustum(pair.mesh));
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
      expect(await pair.expectSame()).toBe(inFrustum(pair.mesh));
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
      void stage.renderer.compute(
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
    stage.scene = skyLit();
    const pair = twins();
    pair.group.position.x = 6.4e6;
    await pair.expectCulled(look(stage.camera, [6.4e6, 7, 12], [6.4e6, 0, 0]));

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
      expect(await pair.expectSame()).toBe(inFrustum(pair.mesh));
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

  test.each([
    ['one level', [{}]],
    ['two levels', [{ minSize: 0.1 }, {}]],
  ])('motion vectors compare each instance with where it was, with %s', async (_, levels) => {
    [stage.scene, stage.target] = [new three.Scene(), new three.RenderTarget(64, 64)];
    stage.target.texture.name = 'velocity';
    const material = new three.MeshBasicMaterial();
    const pair = twins(() => field(box, material), { levels });
    stage.renderer.setMRT(tsl.mrt({ velocity: tsl.vec4(tsl.velocity.abs().mul(4), 0, 1) }));
    const images = [];
    for (const shown of [pair.plain, pair.mesh]) {
      pair.show(shown);
      await shoot();
      for (let i = 0; i < MANY; i++) shown.instanceMatrix.array[16 * i + 12] += (i % 5) / 4;
      shown.instanceMatrix.needsUpdate = true;
      images.push(await shoot(stage.camera, stage.renderer, stage.framesToSettle));
    }
    stage.renderer.setMRT(null);
    expect(new Set(images[0]).size).toBeGreaterThan(10);
    expect(countDifferent(...images)).toBe(0);
    const counts = await pair.culling.readCounts(stage.camera);
    expect(counts.filter((count) => count > 0)).toHaveLength(levels.length);
    expect(counts.reduce((sum, count) => sum + count)).toBe(inFrustum(pair.mesh));
  });
});
