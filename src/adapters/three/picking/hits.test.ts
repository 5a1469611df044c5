// A Raycaster's answers, on the newest and the oldest three.js that the other adapters run on.

import * as newest from 'three';
import { acceleratedRaycast, MeshBVH } from 'three-mesh-bvh';
import * as oldest from 'three-oldest';
import { createObjectBvh } from 'twinmath/three';
import { describe, expect, onTestFinished, test } from 'vitest';
import { checkEdits, checkRay } from '../../../../harness/tests/support/three-picking.ts';
import { createSkinned } from '../../../../harness/tests/support/three-skinned.ts';
import { Random } from '../../../../parity/runner/random.ts';

describe.each([
  ['newest', newest],
  ['oldest', oldest],
])('on the %s three.js', (release, THREE) => {
  const { Vector3 } = THREE;
  const material = new THREE.MeshBasicMaterial();
  const down = (x = 0, y = 0) => new THREE.Raycaster(new Vector3(x, y, 10), new Vector3(0, 0, -1));
  const towards = (from, to) => new THREE.Raycaster(from, to.clone().sub(from).normalize());
  const triangles = (...depths) =>
    new THREE.BufferGeometry().setFromPoints(
      depths.flatMap((z) => [new Vector3(-1, -1, z), new Vector3(1, -1, z), new Vector3(0, 1, z)]),
    );
  /** Our hits, which must be a Raycaster's. */
  function hitsOn(root, raycaster, picker = createObjectBvh(root)) {
    const hits = picker.intersect(raycaster);
    checkRay(THREE, root, picker, raycaster);
    return hits;
  }

  test('every kind of object is hit as a Raycaster hits it, through 1,000 edits', () => {
    const counts = checkEdits(THREE, release === 'newest' ? 1 : 2, 1000, 2);
    for (const kind of 'Mesh instanced batched SkinnedMesh morphed level Line Points Sprite'.split(' '))
      expect(counts[kind], kind).toBeGreaterThan(10);
  });

  test('an instance is hit where it is, and not at the origin', () => {
    const mesh = new THREE.InstancedMesh(triangles(0), material, 1);
    mesh.setMatrixAt(0, new THREE.Matrix4().makeTranslation(3, 0, 0));
    expect(hitsOn(mesh, down(3))).toMatchObject([{ instanceId: 0, point: { x: 3 } }]);
    expect(hitsOn(mesh, down(0))).toEqual([]);
  });

  test('a morph moves a triangle', () => {
    const geometry = triangles(0);
    geometry.morphAttributes.position = [triangles(2).attributes.position];
    const mesh = new THREE.Mesh(geometry, material);
    const picker = createObjectBvh(mesh);
    mesh.morphTargetInfluences[0] = 1;
    picker.update();
    expect(hitsOn(mesh, down(), picker)).toMatchObject([{ point: { z: 2 } }]);
  });

  test('a bone moves a triangle, even out of the bounds that a Raycaster has stored', () => {
    const geometry = triangles(0)
      .setAttribute('skinIndex', new THREE.Uint8BufferAttribute(Array(12).fill(0), 4))
      .setAttribute('skinWeight', new THREE.Float32BufferAttribute(Array(3).fill([1, 0, 0, 0]).flat(), 4));
    const bone = new THREE.Bone();
    const mesh = new THREE.SkinnedMesh(geometry, material).add(bone);
    const picker = createObjectBvh(mesh);
    expect(picker.intersect(down())).toEqual([]);
    mesh.bind(new THREE.Skeleton([bone]));
    expect(down().intersectObject(mesh)).toHaveLength(1);
    bone.position.set(5, 0, 2);
    picker.update();
    expect(down(5).intersectObject(mesh)).toEqual([]);
    expect(hitsOn(mesh, down(5), picker)).toMatchObject([{ point: { z: 2 } }]);
  });

  test('a triangle outside the draw range is not hit', () => {
    const mesh = new THREE.Mesh(triangles(0, 1), material);
    mesh.geometry.setDrawRange(0, 3);
    expect(hitsOn(mesh, down())).toMatchObject([{ faceIndex: 0 }]);
  });

  test('a box that faces inwards is hit on its far wall, which has a material of its own', () => {
    const mesh = new THREE.Mesh(new THREE.BoxGeometry().scale(-1, 1, 1), Array(6).fill(material));
    expect(hitsOn(mesh, down(0.1, 0.2))).toMatchObject([{ point: { z: -0.5 }, face: { materialIndex: 5 } }]);
  });

  test.each([1e4, 6.4e6])('a unit sphere and its camera may be %d m out', (far) => {
    const random = new Random(far);
    const centre = new Vector3(0.6, 0.64, 0.48).multiplyScalar(far);
    const placed = new THREE.Mesh(new THREE.SphereGeometry(), material).translateOnAxis(centre, 1);
    const stored = new THREE.Mesh(new THREE.SphereGeometry(), material);
    const { array } = stored.geometry.attributes.position;
    stored.geometry.setAttribute('position', new THREE.BufferAttribute(Float64Array.from(array), 3));
    stored.geometry.translate(...centre.toArray());
    const skinned = createSkinned(THREE, material, { around: 24 });
    skinned.geometry.attributes.skinWeight.array.forEach((_, k, all) => (all[k] = k % 4 ? 0 : 255));
    skinned.skeleton.bones[0].position.add(centre);
    const camera = new THREE.PerspectiveCamera(10).translateOnAxis(centre, 1).translateZ(3);
    camera.updateMatrixWorld();
    for (const mesh of [placed, stored, skinned]) {
      const picker = createObjectBvh(mesh);
      for (let i = 0; i < 30; i++) {
        const raycaster = new THREE.Raycaster();
        raycaster.setFromCamera({ x: random.between(0, 1), y: random.between(-1, 1) }, camera);
        expect(hitsOn(mesh, raycaster, picker)).toHaveLength(1);
      }
    }
  });

  test('a ray through an edge or a corner hits the triangles that a Raycaster says it does', () => {
    const random = new Random(3);
    const point = (reach) => new Vector3(...[0, 1, 2].map(() => random.between(-reach, reach)));
    let hits = 0;
    for (let i = 0; i < 40; i++) {
      const side = random.pick([THREE.FrontSide, THREE.DoubleSide]);
      const sided = new THREE.MeshBasicMaterial({ side });
      const mesh =
        i % 2 ? createSkinned(THREE, sided) : new THREE.Mesh(new THREE.BoxGeometry(1, 1, 1, 2, 2, 2), sided);
      mesh.skeleton?.bones[1].rotateX(0.3);
      mesh.position.copy(point(random.pick([0, 1, 1e5])));
      mesh.rotation.setFromVector3(point(random.pick([0, 3])));
      mesh.scale.set(random.sign(), 1, random.pick([1, 1, 1e-6])).multiplyScalar(random.magnitude(0.01, 100));
      const picker = createObjectBvh(mesh);
      const { index } = mesh.geometry;
      const corner = (k) => mesh.localToWorld(mesh.getVertexPosition(index.getX(k), new Vector3()));
      for (let k = 0; k < 60; k += 3) {
        const target = corner(k).lerp(corner(k + 1), random.pick([0, 0.5]));
        const from = point(5 * mesh.scale.y).add(mesh.position);
        hits += hitsOn(mesh, towards(from, target), picker).length;
      }
    }
    expect(hits).toBeGreaterThan(800);
  });

  test('hits at one distance are in the order of the scene, and near and far include their ends', () => {
    const scene = new THREE.Scene();
    const picker = createObjectBvh(scene);
    const geometry = triangles(0, 0);
    for (let i = 0; i < 4; i++) {
      scene.children.unshift(Object.assign(new THREE.Mesh(geometry, material), { parent: scene }));
      picker.update();
    }
    const hits = hitsOn(scene, Object.assign(down(), { near: 10, far: 10 }), picker);
    expect(hits.map(({ object }) => scene.children.indexOf(object))).toEqual([0, 0, 1, 1, 2, 2, 3, 3]);
  });

  test('the first hit lies behind what faces away, is on another layer or is hidden by its parent', () => {
    const at = (z, side) => new THREE.Mesh(triangles(z), new THREE.MeshBasicMaterial({ side }));
    const [away, other, hidden, wanted] = [at(3, 1), at(2, 0), at(1, 0), at(0, 0)];
    other.layers.set(1);
    const stopper = Object.assign(new THREE.Group().add(hidden), { raycast: () => false });
    const picker = createObjectBvh(new THREE.Group().add(away, other, stopper, wanted));
    expect(picker.intersectFirst(down()).object).toBe(wanted);
    expect(picker.intersectFirst(down(5))).toBeNull();
  });

  test('a class that casts or finds its vertices in its own way is left to do so', () => {
    class Tagged extends THREE.Mesh {
      raycast(raycaster, hits) {
        super.raycast(raycaster, hits);
        hits.at(-1).tag = 'mine';
      }
    }
    class Shifted extends THREE.Mesh {
      getVertexPosition = (index, out) => super.getVertexPosition(index, out).addScalar(5);
      getVertexAttribute = (name, index, out) =>
        out.fromBufferAttribute(this.geometry.attributes[name], index).addScalar(5);
    }
    expect(hitsOn(new Tagged(triangles(0), material), down())).toMatchObject([{ tag: 'mine' }]);
    const shifted = new Shifted(triangles(0), material);
    shifted.geometry.boundingSphere = new THREE.Sphere(new Vector3(), 20);
    expect(hitsOn(shifted, down(5, 5))).toHaveLength(1);
  });

  test('a matrix with perspective is honoured', () => {
    const mesh = Object.assign(new THREE.Mesh(triangles(0), material), { matrixAutoUpdate: false });
    mesh.matrix.elements[15] = 0.25;
    expect(hitsOn(new THREE.Scene().add(mesh), down(2, -3))).toHaveLength(1);
  });

  test('what has no triangle, no material or no inverse is not hit, and disturbs nothing', () => {
    const broken = Array.from({ length: 7 }, () => new THREE.Mesh(triangles(1), material));
    broken[0].geometry = new THREE.BufferGeometry();
    broken[1].geometry.setAttribute('position', new THREE.GLBufferAttribute(null, 0, 3, 4, 3));
    broken[2].geometry.setIndex([0, 1, 7]);
    broken[3].material = null;
    broken[4].material = [];
    broken[4].geometry.addGroup(0, 3, 0);
    broken[5].scale.z = 0;
    broken[6].position.x = NaN;
    const sound = new THREE.Mesh(triangles(0, 1), material);
    sound.geometry.attributes.position.setZ(3, NaN);
    const picker = createObjectBvh(new THREE.Group().add(...broken, sound));
    expect(picker.intersect(down())).toMatchObject([{ distance: 10, faceIndex: 0 }]);
    expect(picker.intersect(down(NaN))).toEqual([]);
    expect(picker.intersect(new THREE.Raycaster(new Vector3(), new Vector3()))).toEqual([]);
  });

  test('a batch may grow, lose a geometry and be packed', () => {
    const batch = new THREE.BatchedMesh(2, 6, 0, material);
    const picker = createObjectBvh(batch);
    const depths = () => (picker.update(), hitsOn(batch, down(), picker).map(({ point }) => point.z));
    for (const z of [1, 2]) batch.addInstance(batch.addGeometry(triangles(z)));
    expect(depths()).toEqual([2, 1]);
    batch.deleteGeometry(0).optimize();
    expect(depths()).toEqual([2]);
    batch.setGeometrySize(12, 0);
    batch.setInstanceCount(4);
    for (const z of [3, 4]) batch.addInstance(batch.addGeometry(triangles(z)));
    expect(depths()).toEqual([4, 3, 2]);
  });
});

test('it works beside three-mesh-bvh, which patches Mesh and reorders indices', () => {
  const { prototype } = newest.Mesh;
  const original = Object.getOwnPropertyDescriptor(prototype, 'raycast');
  const mesh = new newest.Mesh(new newest.SphereGeometry());
  const picker = createObjectBvh(mesh);
  onTestFinished(() => void Object.defineProperty(prototype, 'raycast', original));
  prototype.raycast = acceleratedRaycast;
  mesh.geometry.boundsTree = new MeshBVH(mesh.geometry);
  picker.update();
  const raycaster = new newest.Raycaster(new newest.Vector3(0.3, 0.2, 5), new newest.Vector3(0, 0, -1));
  const [{ faceIndex, distance }] = raycaster.intersectObject(mesh);
  expect(picker.intersect(raycaster)).toMatchObject([{ faceIndex, distance: expect.closeTo(distance, 12) }]);
  expect(picker.sourceOf(0).object).toBe(mesh);
});
