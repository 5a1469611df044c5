// What three.js has and glTF does not. Files are in ../rig/rig.test.ts.

import * as THREE from 'three';
import * as oldest from 'three-oldest';
import { readRig } from 'twinmath/three';
import { expect, test } from 'vitest';
import { expectClose } from '../../../harness/tests/support/close.ts';
import { playRig, playWithThree } from '../../../harness/tests/support/three-rig.ts';

const clipOf = (...tracks) => new THREE.AnimationClip('wave', 2, tracks);
const slideOf = (name, interpolation) =>
  new THREE.VectorKeyframeTrack(name, [0, 1], [0, 0, 0, 1, 2, 3], interpolation);

/** It has a bind matrix, morph targets that are whole positions, and a parent that is placed by its matrix. */
function createArm() {
  const geometry = new THREE.PlaneGeometry();
  const { position } = geometry.attributes;
  geometry.setAttribute('skinIndex', new THREE.Uint16BufferAttribute(Array(4).fill([0, 1, 0, 0]).flat(), 4));
  geometry.setAttribute(
    'skinWeight',
    new THREE.Float32BufferAttribute(Array(4).fill([0.25, 0.75, 0, 0]).flat(), 4),
  );
  geometry.morphAttributes.position = ['wide', 'tall'].map((name, i) =>
    Object.assign(position.clone().applyMatrix4(new THREE.Matrix4().makeScale(2 - i, 1 + i, 1)), { name }),
  );
  const [upper, lower] = ['upper', 'lower.L'].map((name) => Object.assign(new THREE.Bone(), { name }));
  const arm = new THREE.SkinnedMesh(geometry)
    .add(upper.add(lower.translateY(1)))
    .translateX(3)
    .rotateX(1);
  arm.bind(new THREE.Skeleton([upper, lower]));
  arm.morphTargetInfluences[0] = 0.5;
  const stand = new THREE.Group().add(arm);
  stand.matrixAutoUpdate = false;
  stand.matrix.makeRotationZ(2).setPosition(0, 0, 5);
  stand.updateMatrixWorld(true);
  return arm;
}

test("a mesh that was built by hand plays as in three.js, and loops by its clip's duration", () => {
  const arm = createArm();
  const animation = clipOf(
    slideOf('.position'),
    slideOf('.bones[0].position', THREE.InterpolateDiscrete),
    slideOf('folder/lower.L.position'),
    new THREE.QuaternionKeyframeTrack('.bones[upper].quaternion', [0, 1], [0, 0, 0, 1, 0.6, 0, 0, 0.8]),
    new THREE.NumberKeyframeTrack('.morphTargetInfluences[tall]', [0, 1], [0, 2]),
    new THREE.NumberKeyframeTrack('.material.opacity', [0, 1], [0, 1]),
  );
  const { skeleton, meshes, readClip, jointOf } = readRig(arm);
  expect([jointOf('upper'), jointOf(arm.skeleton.bones[1])]).toEqual([0, 1]);
  for (const time of [0.4, 1.5, 2.7])
    expectClose(
      playRig(skeleton, readClip(animation), time, meshes.get(arm)),
      playWithThree(arm, animation, time, [arm]),
      1e-5,
    );
});

test('the half floats of the oldest three.js are decoded, and a position with no z has 0', () => {
  const halves = new oldest.Float16BufferAttribute(
    [1.5, -2].map((value) => oldest.DataUtils.toHalfFloat(value)),
    2,
  );
  const points = new THREE.Points(new THREE.BufferGeometry().setAttribute('position', halves));
  expect(readRig(points).meshes.get(points)[0].positions).toEqual(Float32Array.of(1.5, -2, 0));
});

test.each([
  [clipOf(slideOf('upper.position', THREE.InterpolateSmooth)), 'is neither discrete, linear'],
  [clipOf(new THREE.NumberKeyframeTrack('upper.rotation[x]', [0], [1])), 'must set a whole'],
  [clipOf(new THREE.NumberKeyframeTrack('upper.position[x]', [0], [1])), 'must set a whole'],
  [clipOf(new THREE.NumberKeyframeTrack('.morphTargetInfluences[flat]', [0], [1])), 'names no morph target'],
  [
    clipOf(slideOf('upper.quaternion')),
    'for the rotation of the node "upper", the track.values has length 6',
  ],
  [clipOf(slideOf('twin.position')), 'could move any of 2 objects'],
  [THREE.AnimationUtils.makeClipAdditive(clipOf(slideOf('upper.position'))), '"wave" is additive'],
])('a clip that would play wrongly is refused: %#', (animation, message) => {
  const twins = [0, 1].map(() => Object.assign(new THREE.Object3D(), { name: 'twin' }));
  expect(() => readRig(createArm().add(...twins)).readClip(animation)).toThrow(message);
});

test.each([
  [(arm) => (arm.bindMode = THREE.DetachedBindMode), 'has the bindMode "detached"'],
  [(arm) => (arm.pivot = new THREE.Vector3(1, 0, 0)), 'has a pivot'],
  [(arm) => arm.parent.matrix.makeShear(1, 0, 0, 0, 0, 0), 'has a matrix that is not'],
  [(arm) => (arm.skeleton = undefined), 'was never bound'],
])('an object that a skeleton cannot hold is refused: %#', (spoil, message) => {
  const arm = createArm();
  spoil(arm);
  expect(() => readRig(arm)).toThrow(message);
});
