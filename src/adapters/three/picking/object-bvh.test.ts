// What an ObjectBvh promises besides its hits: its tree, its costs and its errors.

import * as THREE from 'three';
import { closestInBvh, moveCapsule, NO_HIT, raycastBvh } from 'twinmath/bulk';
import { createBvhCaster } from 'twinmath/compute';
import { createObjectBvh } from 'twinmath/three';
import { expect, test, vi } from 'vitest';
import { device } from '../../../../harness/tests/support/gpu.ts';
import { checkRay } from '../../../../harness/tests/support/three-picking.ts';
import { RandomScene } from '../../../../harness/tests/support/three-random-scene.ts';
import { createSkinned } from '../../../../harness/tests/support/three-skinned.ts';
import { Random } from '../../../../parity/runner/random.ts';
import { clock, treeOf } from '../../../structures/bvh/tree.ts';

const material = new THREE.MeshBasicMaterial();
const box = new THREE.BoxGeometry();
const boxAt = (x, y = 0, z = 0, geometry = box) =>
  new THREE.Mesh(geometry, material).translateX(x).translateY(y).translateZ(z);
const rayAt = (x) => ({ origin: [x + 0.1, 0.2, 10], direction: [0, 0, -1] });
const raycasterOf = ({ origin, direction }) =>
  new THREE.Raycaster(new THREE.Vector3(...origin), new THREE.Vector3(...direction));
const treeIn = ({ bvh }) => treeOf('test', bvh);

function instancesAt(xs) {
  const mesh = new THREE.InstancedMesh(box, material, xs.length);
  xs.forEach((x, i) => mesh.setMatrixAt(i, new THREE.Matrix4().makeTranslation(x, 0, 0)));
  return mesh;
}

test('a hit on the tree leads back to its object, instance and face', () => {
  const batch = new THREE.BatchedMesh(2, 48, 72, material);
  for (const x of [6, 8])
    batch.setMatrixAt(
      batch.addInstance(batch.addGeometry(box)),
      new THREE.Matrix4().makeTranslation(x, 0, 0),
    );
  const part = boxAt(0, 0, 0, box.clone());
  part.geometry.setDrawRange(24, 6);
  const picker = createObjectBvh(new THREE.Group().add(part, instancesAt([2, 4]), batch));
  for (const x of [0, 4, 8]) {
    const { instance, index } = raycastBvh(rayAt(x), picker.bvh);
    const { object, instanceId, batchId, faceIndex } = picker.intersectFirst(raycasterOf(rayAt(x)));
    expect(picker.sourceOf(instance[0], index[0])).toEqual({ object, instanceId, batchId, faceIndex });
  }
  expect(picker.sourceOf(NO_HIT, NO_HIT)).toBeNull();
});

test('the tree serves the other queries, by layer, and lasts through a rebuild', () => {
  const floor = boxAt(0, -0.5);
  const scene = new THREE.Scene().add(floor);
  const picker = createObjectBvh(scene);
  const { bvh, generation } = picker;
  const lamp = boxAt(0, 3, 0, new THREE.SphereGeometry(0.5));
  lamp.layers.set(31);
  scene.add(lamp);
  picker.update();
  expect([picker.bvh === bvh, picker.generation]).toEqual([true, generation + 1]);
  const nearest = (options) =>
    picker.sourceOf(closestInBvh([0, 2, 0], bvh, undefined, options).instance[0]).object;
  expect([nearest().id, nearest({ mask: 1 }).id]).toEqual([lamp.id, floor.id]);
  const { motion, grounded } = moveCapsule([0, 1.2, 0, 0, 1.5, 0, 0.2], [0, -2, 0], bvh);
  expect([motion[1], grounded]).toEqual([expect.closeTo(-1, 1), true]);
});

test('a GPU caster follows updates until the generation changes, and then throws', async () => {
  const scene = new THREE.Scene().add(boxAt(0));
  const picker = createObjectBvh(scene);
  const caster = createBvhCaster(device, picker.bvh);
  const added = boxAt(0, 0, 3);
  scene.add(added);
  picker.update();
  const { instance, t } = await caster.raycast(rayAt(0));
  expect([picker.sourceOf(instance[0]).object.id, t[0]]).toEqual([added.id, 6.5]);
  scene.add(boxAt(0, 0, 0, new THREE.SphereGeometry()));
  picker.update();
  await expect(async () => caster.raycast(rayAt(0))).rejects.toThrow('destroyed');
  caster.destroy();
});

test('it changes no geometry, and meshes that share one share a tree', () => {
  const geometry = new THREE.SphereGeometry();
  const before = JSON.stringify(Object.entries(geometry));
  const instanced = new THREE.InstancedMesh(geometry, material, 3);
  const picker = createObjectBvh(
    new THREE.Group().add(boxAt(0, 0, 0, geometry), boxAt(1, 0, 0, geometry), instanced),
  );
  expect(picker.intersect(raycasterOf(rayAt(0)))).toHaveLength(5);
  expect(JSON.stringify(Object.entries(geometry))).toBe(before);
  expect(treeIn(picker).instances.meshes.filter(({ count }) => count > 1)).toHaveLength(1);
});

test('an update refits only what has changed', () => {
  const { root } = new RandomScene(THREE, 1);
  const [skinned, instanced] = [createSkinned(THREE, material), instancesAt(Array(500).fill(0))];
  const picker = createObjectBvh(root.add(skinned, instanced));
  const tree = treeIn(picker);
  /** How many instances and how many trees of triangles an update refits. */
  function refitted() {
    const { version } = clock;
    picker.update();
    const { instances } = tree.instances.changesSince(version);
    return [new Set(instances).size, tree.instances.meshes.filter((mesh) => mesh.version > version).length];
  }
  expect(refitted()).toEqual([0, 0]);
  instanced.setMatrixAt(77, new THREE.Matrix4().makeScale(2, 2, 2));
  expect(refitted()).toEqual([1, 0]);
  skinned.skeleton.bones[1].rotateX(1);
  expect(refitted()).toEqual([1, 1]);
});

test('an update does not ask a batch again for the instances that it has deleted', () => {
  const batch = new THREE.BatchedMesh(100, 24, 36, material);
  const geometry = batch.addGeometry(box);
  for (let i = 0; i < 100; i++) batch.addInstance(geometry);
  for (let i = 0; i < 90; i++) batch.deleteInstance(i);
  const picker = createObjectBvh(batch);
  const asked = vi.spyOn(batch, 'getGeometryIdAt');
  picker.update();
  expect(asked).toHaveBeenCalledTimes(10);
});

test('the first hit takes a small part of the search for all', () => {
  const scene = new THREE.Scene();
  for (let i = 0; i < 500; i++) scene.add(boxAt(0, 0, -2 * i));
  const picker = createObjectBvh(scene);
  const tree = treeIn(picker);
  picker.intersectFirst(raycasterOf(rayAt(0)));
  const first = tree.visits;
  picker.intersect(raycasterOf(rayAt(0)));
  expect(50 * first).toBeLessThan(tree.visits);
});

test('meshes and geometries may come and go for long, with few rebuilds and no slower search', () => {
  const random = new Random(5);
  const somewhere = () => [0, 1, 2].map(() => random.between(-20, 20));
  const create = () => boxAt(...somewhere(), new THREE.SphereGeometry(1, random.integer(4, 8), 4));
  const scene = new THREE.Scene().add(...Array.from({ length: 200 }, create));
  const picker = createObjectBvh(scene);
  for (let step = 0; step < 600; step++) {
    if (step >= 100) random.pick(scene.children).removeFromParent();
    scene.add(create());
    picker.update();
  }
  expect(picker.generation).toBeLessThan(20);
  const rays = Array.from({ length: 200 }, () =>
    raycasterOf({ origin: somewhere(), direction: [0.6, 0, 0.8] }),
  );
  const visitsOf = (of) => {
    const before = treeIn(of).visits;
    for (const ray of rays) of.intersect(ray);
    return treeIn(of).visits - before;
  };
  expect(visitsOf(picker)).toBeLessThan(2 * visitsOf(createObjectBvh(scene)));
  for (const ray of rays.slice(0, 20)) checkRay(THREE, scene, picker, ray);
});

test('a draw range that grows in every frame seldom needs a rebuild', () => {
  const mesh = new THREE.Mesh(new THREE.SphereGeometry(), material);
  const picker = createObjectBvh(mesh);
  for (let count = 0; count < mesh.geometry.index.count; count += 12) {
    mesh.geometry.setDrawRange(0, count);
    picker.update();
  }
  expect(picker.generation).toBeLessThan(8);
  expect(checkRay(THREE, mesh, picker, raycasterOf(rayAt(0)))).toHaveLength(1);
});

test('the memory of what has gone is given back', () => {
  const large = boxAt(0, 0, 0, new THREE.PlaneGeometry(1, 1, 200, 200));
  const crowd = instancesAt(Array(5000).fill(3));
  const scene = new THREE.Scene().add(large, crowd, instancesAt([0]));
  const picker = createObjectBvh(scene);
  const trees = treeIn(picker).instances.meshes;
  scene.remove(large);
  picker.update();
  expect(trees.find(({ count }) => count === 80_000).isDestroyed).toBe(true);
  scene.remove(crowd);
  picker.update();
  expect(picker.bvh.count).toBeLessThan(100);
  expect(checkRay(THREE, scene, picker, raycasterOf(rayAt(0)))).toHaveLength(1);
});

test('it updates world matrices, from above the root too, unless the scene says not to', () => {
  const mesh = boxAt(0);
  const scene = new THREE.Scene().add(new THREE.Group().translateX(3).add(mesh));
  expect(createObjectBvh(mesh).intersect(raycasterOf(rayAt(3)))).toHaveLength(1);
  scene.matrixWorldAutoUpdate = false;
  mesh.matrixWorld.makeTranslation(7, 0, 0);
  expect(createObjectBvh(scene).intersect(raycasterOf(rayAt(7)))).toHaveLength(1);
});

test('after an update that throws, queries throw until one succeeds', () => {
  const scene = new THREE.Scene().add(boxAt(0));
  const picker = createObjectBvh(scene);
  const huge = boxAt(0, 0, 0, Object.assign(box.clone(), { name: 'huge' }));
  huge.geometry.index.count = 3 * 2 ** 25;
  scene.add(boxAt(0, 0, 2, box.clone()), huge);
  expect(() => picker.update()).toThrow(/"huge".*a tree holds at most/);
  expect(() => picker.intersect(raycasterOf(rayAt(0)))).toThrow('the last update() threw');
  scene.remove(huge);
  picker.update();
  expect(checkRay(THREE, scene, picker, raycasterOf(rayAt(0)))).toHaveLength(2);
});

test('a wrong argument, or a use after dispose, is refused by name', () => {
  expect(() => createObjectBvh({ scene: new THREE.Scene() })).toThrow(/createObjectBvh: root .*Object3D/);
  const picker = createObjectBvh(boxAt(0));
  expect(() => picker.intersect(new THREE.Ray())).toThrow(/intersect: raycaster .*Raycaster/);
  expect(() => picker.sourceOf(new Uint32Array(1))).toThrow(/sourceOf: instance .*a number/);
  expect(() => picker.bvh.refit({ masks: 0 })).toThrow('call its update() instead');
  picker.dispose();
  picker.dispose();
  expect(() => picker.update()).toThrow('update: this ObjectBvh has been disposed');
  expect(() => raycastBvh(rayAt(0), picker.bvh)).toThrow('destroyed');
});
