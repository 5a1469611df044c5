// A crowd of the demo's character, against three.js and a hand-written loop.

import * as bulk from 'twinmath/bulk';
import { meshes, run, skeleton, walk } from '../../site/demo/crowd/character.ts';
import { createThreeCharacter, skinWithThree } from '../../tests/support/three-character.ts';
import { chosenOf } from '../filter.ts';
import { repeated } from '../timing.ts';
import { raceFaces } from './faces.ts';
import { SHAPE_RACES } from './shapes.ts';
import { checkAgreement, race } from '../race.ts';
import { randomFloats } from '../../tests/support/data.ts';
import { figure, printTable, versus } from '../table.ts';

const { jointCount } = skeleton;

/** Gives a function that takes that many characters from their times to their skin matrices. */
function crowdOf(count: number, blended: boolean): [animate: () => Float32Array, inputs: Float32Array[]] {
  const inputs = [walk.duration, run.duration, Number(blended)].map((most) => randomFloats(count, 0, most));
  const [walkTimes, runTimes, weights] = inputs;
  const [pose, other] = [walkTimes, runTimes].map((times) => bulk.sampleClip(walk, times));
  const matrices = bulk.skinMatrices(skeleton, pose);
  function animate(): Float32Array {
    bulk.sampleClip(walk, walkTimes, pose);
    if (blended) bulk.blendPoses(pose, bulk.sampleClip(run, runTimes, other), weights, pose);
    return bulk.skinMatrices(skeleton, pose, matrices);
  }
  return [animate, inputs];
}

async function raceCrowds(): Promise<void> {
  const count = 1000;
  const characters = Array.from({ length: count }, createThreeCharacter);
  const rows = [];
  for (const blended of [false, true]) {
    const [ours, [walkTimes, runTimes, weights]] = crowdOf(count, blended);
    const [tenfold] = crowdOf(10 * count, blended);
    const poseOf = (i: number): Float32Array => characters[i].pose(walkTimes[i], runTimes[i], weights[i]);
    // The skin's joints come first, and three.js has no matrices for the other nodes.
    checkAgreement('skinMatrices', ours().subarray(0, poseOf(0).length), poseOf(0));
    const times = await race({ three: () => characters.forEach((_, i) => poseOf(i)), ours, tenfold }, 9);
    const perJoint = 1e6 / (count * jointCount);
    rows.push({
      Work: blended ? 'Two clips, blended' : 'One clip',
      'three.js': figure(times.three * perJoint),
      '1,000 characters': figure(times.ours * perJoint),
      '10,000 characters': figure((times.tenfold * perJoint) / 10),
      'Against three.js': blended ? figure(times.three / times.ours) : versus(times.three / times.ours, 15),
    });
  }
  printTable(`From clips to skin matrices, in ns for each of a character's ${jointCount} joints`, rows);
}

type Mesh = Readonly<Record<'positions' | 'joints' | 'weights', ArrayLike<number>>>;

/** What a careful user would write, for weights that may not sum to 1. */
function skinByHand({ positions, joints, weights }: Mesh, m: Float32Array, out: Float32Array): Float32Array {
  for (let at = 0, slot = 0; at < positions.length; at += 3) {
    const x = positions[at];
    const y = positions[at + 1];
    const z = positions[at + 2];
    let sumX = 0;
    let sumY = 0;
    let sumZ = 0;
    let total = 0;
    for (const end = slot + 4; slot < end; slot++) {
      const weight = weights[slot];
      const j = 16 * joints[slot];
      sumX += weight * (m[j] * x + m[j + 4] * y + m[j + 8] * z + m[j + 12]);
      sumY += weight * (m[j + 1] * x + m[j + 5] * y + m[j + 9] * z + m[j + 13]);
      sumZ += weight * (m[j + 2] * x + m[j + 6] * y + m[j + 10] * z + m[j + 14]);
      total += weight;
    }
    const scale = 1 / total;
    out[at] = sumX * scale;
    out[at + 1] = sumY * scale;
    out[at + 2] = sumZ * scale;
  }
  return out;
}

async function raceSkinning(): Promise<void> {
  const REPEATS = 10;
  const three = createThreeCharacter();
  const matrices = three.pose(0.4, 0.2, 0.5);
  // three.js skips a joint with no weight, and most of the mannequin's vertices have one joint, so all get four.
  const count = meshes[0].positions.length / 3;
  const mesh = {
    ...meshes[0],
    joints: Uint8Array.from(randomFloats(4 * count, 0, matrices.length / 16 - 1)),
    weights: Uint8Array.from({ length: 4 * count }, (_, i) => [120, 75, 40, 20][(i + (i >> 2)) % 4]),
  };
  const { skinIndex, skinWeight } = three.meshes[0].geometry.attributes;
  skinIndex.array.set(mesh.joints);
  skinWeight.array.set(mesh.weights);
  const points = { positions: mesh.positions, joints: mesh.joints, weights: mesh.weights };
  const [positions, normals] = [0, 1].map(() => new Float32Array(3 * count));
  const contenders = {
    three: () => skinWithThree(three.meshes[0], positions),
    byHand: () => skinByHand(mesh, matrices, positions),
    ours: () => bulk.skinVertices(points, matrices, { positions }).positions,
    normals: () => bulk.skinVertices(mesh, matrices, { positions, normals }),
    dualQuat: () => bulk.skinVertices(points, matrices, { positions }, { method: 'dualQuat' }),
  };
  const expected = contenders.three().slice();
  checkAgreement('The loop', contenders.byHand(), expected);
  checkAgreement('skinVertices', contenders.ours(), expected);
  // What a call does before its loop runs once for each mesh, so V8 optimises it only after thousands of calls.
  for (let i = 0; i < 5000; i++) contenders.ours();
  const longer = Object.entries(contenders).map(
    ([name, skin]) => [name, repeated<unknown>(skin, REPEATS)] as const,
  );
  const times = await race(Object.fromEntries(longer), 40);
  const perVertex = (name: string): string => figure((times[name] * 1e6) / (REPEATS * count));
  printTable(`Skinning ${count} positions with four weights each, in ns a vertex`, [
    {
      'three.js': perVertex('three'),
      'By hand': perVertex('byHand'),
      skinVertices: perVertex('ours'),
      'With normals': perVertex('normals'),
      'By dual quaternions': perVertex('dualQuat'),
      'Against three.js': versus(times.three / times.ours, 12),
      'Against the loop': versus(times.byHand / times.ours, 3),
    },
  ]);
}

const RACES = { crowd: raceCrowds, skinning: raceSkinning, faces: raceFaces, ...SHAPE_RACES };

export default async function benchAnimation(filter?: string): Promise<void> {
  for (const [, raceOne] of chosenOf(RACES, filter)) await raceOne();
}
