// Holds the three.js recipe of docs/bvh.md to three.js's own Raycaster.

import * as THREE from 'three';
import { createBvh, raycastBvh } from 'twinmath/bulk';
import { expect, test } from 'vitest';
import { importRecipe } from './recipes.ts';

const { createPicker } = await importRecipe('docs/bvh.md', 'createPicker');
const POINTERS = Array.from(
  { length: 100 },
  (_, i) => new THREE.Vector2((i % 10) / 10 - 0.43, i / 100 - 0.51),
);

/** An open surface, so that some of the nearest faces are back faces. */
const halfTorus = () => new THREE.TorusGeometry(0.6, 0.35, 6, 8, 4, 0, 4);

/** As a compressed glTF file has it: normalised 16-bit integers with padding. */
function quantised(geometry) {
  const { position } = geometry.attributes;
  const buffer = new THREE.InterleavedBuffer(new Int16Array(4 * position.count), 4);
  const codes = new THREE.InterleavedBufferAttribute(buffer, 3, 0, true);
  for (let i = 0; i < position.count; i++)
    codes.setXYZ(i, position.getX(i), position.getY(i), position.getZ(i));
  return geometry.setAttribute('position', codes);
}

function cameraOf(lens, coordinateSystem, reversed) {
  const camera = lens.clone();
  // A renderer sets these at its first render.
  Object.assign(camera, { coordinateSystem, _reversedDepth: reversed }).updateProjectionMatrix();
  camera.position.set(1, 1, 4);
  camera.lookAt(0, 0, -1);
  return camera;
}

// Each near plane is just in front of the mesh, so that a ray that starts too late misses some of it.
const LENSES = [
  new THREE.PerspectiveCamera(50, 1.3, 3, 20),
  new THREE.OrthographicCamera(-3, 3, 2, -2, 3, 20),
];
const DEPTHS = [THREE.WebGLCoordinateSystem, THREE.WebGPUCoordinateSystem].flatMap((system) =>
  [false, true].map((reversed) => [system, reversed]),
);

test.each([
  ['indexed', halfTorus(), THREE.FrontSide],
  ['two-sided and not indexed', halfTorus().toNonIndexed(), THREE.DoubleSide],
  ['quantised', quantised(halfTorus()), THREE.FrontSide],
])('the recipe picks what a Raycaster does, on a mesh that is %s', (_, geometry, side) => {
  const mesh = new THREE.Mesh(geometry, new THREE.MeshBasicMaterial({ side }));
  const pick = createPicker(mesh);
  new THREE.Group().add(mesh).position.set(0.2, -0.2, -1);
  mesh.rotation.set(0.5, 0.8, 0.1);
  mesh.scale.set(-1.8, 1.3, 1.1);
  const raycaster = new THREE.Raycaster();
  for (const camera of LENSES.flatMap((lens) => DEPTHS.map((depth) => cameraOf(lens, ...depth)))) {
    const ours = POINTERS.map((pointer) => pick(pointer, camera));
    expect(ours.filter(Boolean).length).toBeGreaterThan(10);
    for (const [i, pointer] of POINTERS.entries()) {
      raycaster.setFromCamera(pointer, camera);
      const [theirs] = raycaster.intersectObject(mesh);
      expect(ours[i]?.faceIndex).toBe(theirs?.faceIndex);
      if (theirs) expect(ours[i].point.distanceTo(theirs.point)).toBeLessThan(1e-5);
    }
  }
});

test('the recipe refuses a mesh that it would pick wrongly', () => {
  const material = new THREE.MeshBasicMaterial();
  const [morphed, part] = [halfTorus(), halfTorus()];
  morphed.morphAttributes.position = [morphed.attributes.position];
  part.setDrawRange(0, 3);
  for (const mesh of [
    new THREE.InstancedMesh(halfTorus(), material, 1),
    new THREE.SkinnedMesh(halfTorus(), material),
    new THREE.Mesh(morphed, material),
    new THREE.Mesh(part, material),
    new THREE.Mesh(halfTorus(), [material]),
    new THREE.Mesh(halfTorus(), new THREE.MeshBasicMaterial({ side: THREE.BackSide })),
  ])
    expect(() => createPicker(mesh)).toThrow('takes a rigid mesh');
});

test("a Raycaster's own ray gives its distance", () => {
  const mesh = new THREE.Mesh(new THREE.SphereGeometry().toNonIndexed());
  const raycaster = new THREE.Raycaster(new THREE.Vector3(0.1, 0.2, 4));
  const { origin, direction } = raycaster.ray;
  const bvh = createBvh({ positions: mesh.geometry.attributes.position.array });
  const { t } = raycastBvh({ origin: origin.toArray(), direction: direction.toArray() }, bvh);
  expect(t[0]).toBeCloseTo(raycaster.intersectObject(mesh)[0].distance, 5);
});
