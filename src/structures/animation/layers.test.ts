// Loops, additive layers, joint matrices and root motion.

import * as THREE from 'three';
import * as math from 'twinmath';
import * as bulk from 'twinmath/bulk';
import { readRig } from 'twinmath/three';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../../harness/tests/support/close.ts';
import { drawSkeleton, drawTracks } from '../../../parity/operations/animation.ts';
import { Random } from '../../../parity/runner/random.ts';

const random = new Random(1, 'layers');
const lone = bulk.createSkeleton({ parents: [-1] });
const slideOf = (options) =>
  bulk.createClip(
    lone,
    [{ joint: 0, path: 'translation', times: [0, 2], values: [0, 0, 0, 8, 0, 0] }],
    options,
  );
const xs = ({ translations }) => [...translations].filter((_, i) => i % 3 === 0);
const JOINTS = 7;
const data = drawSkeleton(random, JOINTS);
const skeleton = bulk.createSkeleton(data);
const clips = [0, 1].map(() => bulk.createClip(skeleton, drawTracks(random, JOINTS)));

function threeClip() {
  const listOf = (length) => Array.from({ length }, () => random.between(0.5, 1.5));
  const turns = [0, 1].flatMap(() => math.quatFromEuler(listOf(3), 'xyz'));
  return new THREE.AnimationClip('', 1, [
    new THREE.QuaternionKeyframeTrack('.quaternion', [0, 1], turns),
    new THREE.VectorKeyframeTrack('.position', [0, 1], listOf(6)),
    new THREE.VectorKeyframeTrack('.scale', [0, 1], listOf(6)),
    new THREE.NumberKeyframeTrack('.morphTargetInfluences', [0, 1], listOf(4)),
  ]);
}

describe.each([Float32Array, Float64Array])('in a $name', (Floats) => {
  const timesOf = (count) => Floats.from({ length: count }, () => Math.fround(random.between(0, 2)));

  test('a clip loops at any time, by its own duration', () => {
    const looped = (clip, ...times) =>
      xs(bulk.sampleClip(clip, Floats.from(times), undefined, { loop: true }));
    expect(looped(slideOf(), 0.5, 2, 2.5, -0.5, -4, 1e6 + 1)).toEqual([2, 0, 2, 6, 0, 4]);
    expect(looped(slideOf({ duration: 3 }), 2.5, 3.5)).toEqual([8, 2]);
    expect(looped(slideOf({ duration: 0 }), 0, 1)).toEqual([0, 0]);
  });

  test.each([0, 0.4, 1])("an additive layer of weight %d is three.js's", (weight) => {
    const geometry = new THREE.PlaneGeometry();
    geometry.morphAttributes.position = [0, 1].map(() => geometry.attributes.position.clone());
    const mesh = new THREE.Mesh(geometry);
    const rig = readRig(mesh);
    const animations = [0, 1, 2].map(threeClip);
    const [base, layer, reference] = [0.3, 0.3, 0.5].map((time, i) =>
      bulk.sampleClip(rig.readClip(animations[i]), Floats.of(time)),
    );
    const pose = bulk.addPoses(base, layer, reference, weight);

    const mixer = new THREE.AnimationMixer(mesh);
    mixer.clipAction(animations[0]).play();
    mixer
      .clipAction(THREE.AnimationUtils.makeClipAdditive(animations[1], 15, animations[2], 30))
      .play().weight = weight;
    mixer.setTime(0.3);
    mesh.updateMatrix();
    expectClose(bulk.jointMatrices(rig.skeleton, pose), mesh.matrix.elements, 1e-5);
    expectClose(pose.morphWeights, mesh.morphTargetInfluences, 1e-5);
  });

  test('one reference serves a crowd, a weight of 0 changes no bit, and `out` may be any pose', () => {
    const count = 201;
    const [base, layer] = clips.map((clip) => bulk.sampleClip(clip, timesOf(count)));
    const [one, all] = [1, count].map((length) => bulk.sampleClip(clips[1], new Floats(length)));
    const weights = timesOf(count);
    const expected = bulk.addPoses(base, layer, all, weights);
    expect(bulk.addPoses(base, layer, one, weights)).toEqual(expected);
    expect(bulk.addPoses(base, layer, one, 0)).toEqual(base);
    for (const which of [0, 1, 2]) {
      const poses = structuredClone([base, layer, all]);
      expect(bulk.addPoses(...poses, weights, poses[which])).toEqual(expected);
    }
    expect(() => bulk.addPoses(base, layer, bulk.sampleClip(clips[1], timesOf(2)), 1)).toThrow(
      'reference.rotations has 14 elements',
    );
  });

  test('joint matrices are the world matrices of each character', () => {
    const pose = bulk.sampleClip(clips[0], timesOf(150));
    const parents = Array.from({ length: 150 * JOINTS }, (_, i) => {
      const parent = data.parents[i % JOINTS] | 0;
      return parent < 0 ? -1 : i - (i % JOINTS) + parent;
    });
    expectClose(
      bulk.jointMatrices(skeleton, pose),
      bulk.composeHierarchy(pose.rotations, pose.translations, pose.scales, parents),
      1e-5,
    );
  });

  test('root motion adds up whole loops, forwards and back', () => {
    const motion = bulk.rootMotion(
      slideOf(),
      0,
      Floats.of(0.5, 0, 1.5, 7, -1, 0, 0),
      Floats.of(1, 2, 2.5, 0.5, 1, 2e6, Infinity),
    );
    expect(motion.translations).toBeInstanceOf(Floats);
    expect(xs(motion)).toEqual([2, 8, 4, -26, 8, 8e6, NaN]);
  });
});

test('root motion carries a character through the loops of a turn, in steps of any size', () => {
  const tilt = math.quatFromAxisAngle([1, 0, 0], -1);
  const values = [...tilt, ...math.quatMultiply(math.quatFromAxisAngle([0, 1, 0], Math.PI / 2), tilt)];
  const clip = bulk.createClip(lone, [
    { joint: 0, path: 'rotation', times: [0, 1], values },
    { joint: 0, path: 'translation', times: [0, 1], values: [0, 1, 0, 3, 1, 3] },
  ]);
  function stepOf(from, to) {
    const { rotations, translations } = bulk.rootMotion(clip, 0, from, to);
    return math.mat4FromRotationTranslationScale(rotations, translations, [1, 1, 1]);
  }
  const jointAt = (time) => bulk.jointMatrices(lone, bulk.sampleClip(clip, time));
  expectClose(math.mat4Multiply(stepOf(0, 0.6), jointAt(0)), jointAt(0.6), 1e-5);
  expectClose(math.mat4GetTranslation(stepOf(0, 2)), [6, 0, 0], 1e-5);
  expectClose(stepOf(0.25, 4.25), math.mat4Identity(), 1e-5);
  const character = math.mat4Identity();
  for (let step = 0; step < 20; step++)
    math.mat4Multiply(character, stepOf(0.35 * step - 1.5, 0.35 * step - 1.15), character);
  expectClose(character, stepOf(-1.5, 5.5), 1e-4);
  expectClose(math.mat4Multiply(character, stepOf(5.5, -1.5)), math.mat4Identity(), 1e-4);
});

test('misuse throws, and names its cause', () => {
  expect(() => bulk.sampleClip(slideOf(), 0, undefined, { loop: 1 })).toThrow('loop is 1');
  expect(() => slideOf({ duration: -1 })).toThrow('duration is -1');
  expect(() => bulk.rootMotion(slideOf(), 1, 0, 1)).toThrow('joint is 1');
  expect(() => bulk.jointMatrices(skeleton, bulk.sampleClip(slideOf(), 0))).toThrow(
    'jointMatrices: pose is for',
  );
});
