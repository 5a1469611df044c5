// A crowd of faces with an additive layer, and one face's morphed vertices, against three.js.

import * as THREE from 'three';
import * as bulk from 'twinmath/bulk';
import { readRig } from 'twinmath/three';
import { checkAgreement, race } from '../race.ts';
import { randomFloats } from '../../tests/support/data.ts';
import { figure, printTable } from '../table.ts';

const [FACES, TARGETS, VERTICES, KEYS] = [500, 52, 10_000, 30];
/** One target in this many has a weight. */
const SPARSENESS = 4;

function createGeometry(): THREE.BufferGeometry {
  const points = (): THREE.BufferAttribute => new THREE.BufferAttribute(randomFloats(3 * VERTICES, -1, 1), 3);
  const geometry = new THREE.BufferGeometry().setAttribute('position', points());
  geometry.morphAttributes.position = Array.from({ length: TARGETS }, points);
  geometry.morphTargetsRelative = true;
  return geometry;
}

function createAnimation(): THREE.AnimationClip {
  const times = Array.from({ length: KEYS + 1 }, (_, key) => key / KEYS);
  const values = randomFloats(times.length * TARGETS, 0, 1).map((value, i) =>
    i % SPARSENESS === 0 ? value : 0,
  );
  return new THREE.AnimationClip('', 1, [
    new THREE.NumberKeyframeTrack('.morphTargetInfluences', times, values),
  ]);
}

export async function raceFaces(): Promise<void> {
  const geometry = createGeometry();
  const faces = Array.from({ length: FACES }, () => new THREE.Mesh(geometry));
  const animations = [createAnimation(), createAnimation()];
  const { skeleton, meshes, readClip } = readRig(faces[0]);
  const [talk, smile] = animations.map((animation) => readClip(animation));
  THREE.AnimationUtils.makeClipAdditive(animations[1]);
  const mixers = faces.map((face) => new THREE.AnimationMixer(face));
  for (const mixer of mixers) for (const animation of animations) mixer.clipAction(animation).play();

  const times = randomFloats(FACES, 0, 9);
  const [pose, layer, reference] = [times, times, Float32Array.of(0)].map((at) => bulk.sampleClip(smile, at));
  const matrices = bulk.skinMatrices(skeleton, reference);
  const [ours, theirs] = [0, 1].map(() => new Float32Array(3 * VERTICES));
  const vertex = new THREE.Vector3();
  const contenders = {
    threePoses: () => mixers.forEach((mixer, i) => mixer.setTime(times[i])),
    poses() {
      bulk.sampleClip(talk, times, pose, { loop: true });
      bulk.addPoses(pose, bulk.sampleClip(smile, times, layer, { loop: true }), reference, 1, pose);
    },
    threeVertices() {
      for (let i = 0; i < VERTICES; i++) faces[0].getVertexPosition(i, vertex).toArray(theirs, 3 * i);
    },
    vertices: () =>
      bulk.skinVertices(meshes.get(faces[0])![0], matrices, ours, { morphWeights: pose.morphWeights }),
  };
  for (const run of Object.values(contenders)) run();
  checkAgreement('skinVertices', ours, theirs);
  const ms = await race(contenders, 30);
  const rowOf = (Work: string, own: number, three: number, count: number): Record<string, string> => ({
    Work,
    twinmath: figure((own * 1e6) / count),
    'three.js': figure((three * 1e6) / count),
    Ratio: figure(three / own),
  });
  printTable(`Faces with ${TARGETS} morph targets, of which ${TARGETS / SPARSENESS} have weight, in ns`, [
    rowOf('A looping clip and an additive layer, for each weight', ms.poses, ms.threePoses, FACES * TARGETS),
    rowOf('Morphed positions, for each vertex', ms.vertices, ms.threeVertices, VERTICES),
  ]);
}
