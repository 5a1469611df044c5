// What moves vertices needs a bound, and what cannot be culled is refused or drawn whole.

import { expect, test, vi } from 'vitest';
import { countDifferent, look } from '../../../../harness/tests/support/three-field.ts';
import { complaints, describeOnEachThree } from '../../../../harness/tests/support/three-stage.ts';

describeOnEachThree((stage) => {
  const { version, three, tsl, cullInstancedMesh, lambert, box, field, twins, shoot } = stage;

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
    const refusal = (mesh, options) => () => cullInstancedMesh(stage.renderer, mesh, options);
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
    for (const sized of [
      new three.SpriteMaterial(),
      new three.PointsMaterial(),
      new three.Line2NodeMaterial(),
    ])
      expect(refusal(field(box, sized, 1), { maxDisplacement: 1 })).toThrow(
        'no bounds can say where it draws',
      );
    const flattened = field(box, lambert, 1);
    flattened.matrixWorld.elements[7] = -0.1;
    expect(refusal(flattened)).toThrow('matrixWorld is a projection');
    const unplaced = Object.assign(new three.Mesh(box, lambert), { isInstancedMesh: true });
    expect(refusal(unplaced)).toThrow('instanceMatrix is not an InstancedBufferAttribute');
    const levels = [{ geometry: new three.OctahedronGeometry() }];
    expect(refusal(field(box, [lambert], 1), { levels })).toThrow('must have groups');

    const material = new three.MeshBasicNodeMaterial();
    const pair = twins(() => field(box, material));
    expect(refusal(pair.mesh)).toThrow('culls the mesh already');
    await pair.expectCulled();
    const [left, right] = [stage.camera.clone(), look(stage.camera.clone(), [30, 7, 12], [30, 0, 0])];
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

  test('a skinned mesh that is given instances needs a bound', async () => {
    stage.scene = stage.skyLit();
    const geometry = box.clone();
    const onFirstBone = Float32Array.from({ length: 4 * 24 }, (_, i) => Number(i % 4 === 0));
    geometry.setAttribute('skinIndex', new three.Uint16BufferAttribute(4 * 24, 4));
    geometry.setAttribute('skinWeight', new three.BufferAttribute(onFirstBone, 4));
    function skinned() {
      const { instanceMatrix, instanceColor, count } = field(box, lambert, 300);
      const [mesh, bone] = [new three.SkinnedMesh(geometry, lambert), new three.Bone()];
      mesh.add(bone).bind(new three.Skeleton([bone]));
      bone.position.x = 3;
      return Object.assign(mesh, {
        isInstancedMesh: true,
        instanceMatrix,
        instanceColor,
        count,
        frustumCulled: false,
      });
    }
    expect(() => cullInstancedMesh(stage.renderer, skinned())).toThrow(/a skeleton.*maxDisplacement/);
    // An instance is scaled by up to 1.5.
    const pair = twins(skinned, { maxDisplacement: 4.5 });
    expect(await pair.expectSame()).toBeLessThan(300);
    pair.culling.dispose();
  });

  test('a node that assigns to positionLocal is noticed, wherever it is', async () => {
    stage.scene = new three.Scene();
    const material = new three.MeshBasicNodeMaterial();
    const shift = tsl.Fn(() => {
      tsl.positionLocal.x.addAssign(9);
      return tsl.vec3(1);
    });
    material.colorNode = tsl.varying(shift());
    const unbounded = twins(() => field(box, material, 300));
    const hook = (unbounded.mesh.onBeforeRender = vi.fn());
    expect(await unbounded.expectSame()).toBe(null);
    expect(hook).toHaveBeenCalledOnce();
    expect(complaints.splice(0)).toEqual([expect.stringContaining('a node assigns to positionLocal')]);
    unbounded.show(null);
    expect(await twins(() => field(box, material, 300), { maxDisplacement: 9 }).expectSame()).toBeLessThan(
      300,
    );
  });

  test('a BundleGroup draws every instance, so that a replay from elsewhere loses none', async () => {
    stage.scene = new three.Scene();
    const material = new three.MeshBasicMaterial();
    const pair = twins(() => field(box, material));
    stage.scene.add(new three.BundleGroup().add(pair.mesh));
    pair.show(pair.mesh);
    await shoot();
    const replayed = await shoot(look(stage.camera, [30, 7, 12], [30, 0, 0]));
    stage.scene = new three.Scene().add(field(box, material));
    expect(countDifferent(await shoot(), replayed)).toBe(0);
    expect(complaints.splice(0)).toEqual([expect.stringContaining('because a BundleGroup')]);
    pair.culling.dispose();
  });
});
