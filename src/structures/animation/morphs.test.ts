// Morph weights in clips and poses, and the skinning of morph targets, tangents and more than four weights.

import * as math from 'twinmath';
import * as bulk from 'twinmath/bulk';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../../harness/tests/support/close.ts';
import { drawMorphTracks } from '../../../parity/operations/animation-layers.ts';
import { affine, drawMesh } from '../../../parity/operations/animation.ts';
import { Random } from '../../../parity/runner/random.ts';

const random = new Random(1, 'morphs');
const floatsOf = (length, least = -1) => Float32Array.from({ length }, () => random.between(least, 1));
const face = bulk.createSkeleton({
  parents: [-1, 0, 0],
  morphCounts: [1, 0, 2],
  morphWeights: [0.25, 0.5, 0.75],
});
const smile = bulk.createClip(face, [
  { joint: 2, path: 'weights', times: [0, 1], values: Uint8Array.of(0, 255, 255, 0) },
]);

describe.each([Float32Array, Float64Array])('in a $name', (Floats) => {
  test('weights without a track stay at rest, and only a skeleton that has some gives them', () => {
    expect(bulk.sampleClip(smile, Floats.of(0, 0.25)).morphWeights).toEqual(
      Floats.of(0.25, 0, 1, 0.25, 0.25, 0.75),
    );
    expect(bulk.sampleClip(smile, Floats.of(1), { morphWeights: new Floats(3) })).toEqual({
      morphWeights: Floats.of(0.25, 1, 0),
    });
    expect(
      bulk.sampleClip(bulk.createClip(bulk.createSkeleton({ parents: [-1] }), []), 0),
    ).not.toHaveProperty('morphWeights');
  });

  test.each([[[3, 0, 5, 1, 9, 2, 4, 7]], [[150, 2, 41]]])(
    'each of the weights %j is sampled as a coordinate is',
    (morphCounts) => {
      const tracks = drawMorphTracks(random, morphCounts);
      const skeleton = bulk.createSkeleton({ parents: morphCounts.map(() => -1), morphCounts });
      const points = bulk.createSkeleton({ parents: Array(skeleton.morphCount).fill(-1) });
      const asTranslations = tracks.flatMap(({ joint, morph, values, ...track }) => {
        const first = morphCounts.slice(0, joint).reduce((sum, count) => sum + count, morph ?? 0);
        const width = morph === undefined ? morphCounts[joint] : 1;
        return Array.from({ length: width }, (_, k) => {
          const own = [...values].flatMap((value, i) => (i % width === k ? [value, 0, 0] : []));
          return { ...track, joint: first + k, path: 'translation', values: own };
        });
      });
      const times = Floats.from(floatsOf(70, -0.2), (time) => 3 * time);
      const { translations } = bulk.sampleClip(bulk.createClip(points, asTranslations), times);
      expect(bulk.sampleClip(bulk.createClip(skeleton, tracks), times).morphWeights).toEqual(
        translations.filter((_, i) => i % 3 === 0),
      );
    },
  );

  test("a blend gives each morph weight its joint's share", () => {
    const count = 3000;
    const [a, b] = [0, 1].map((time) => bulk.sampleClip(smile, new Floats(count).fill(time)));
    const [byCharacter, byJoint] = [count, 3 * count].map((length) => floatsOf(length, 0));
    for (const [weights, shareOf] of [
      [0.25, () => 0.25],
      [byCharacter, (i) => byCharacter[i]],
      [byJoint, (i) => byJoint[3 * i + 2]],
      [{ data: [1, 1, 0.125], repeat: true }, () => 0.125],
    ]) {
      const expected = [...byCharacter].flatMap((_, i) => [0.25, shareOf(i), 1 - shareOf(i)]);
      expectClose(bulk.blendPoses(a, b, weights).morphWeights, expected);
    }
    expect(() => bulk.blendPoses({ ...a }, { ...b }, byJoint)).toThrow('it must name its skeleton');
    expect(() => bulk.blendPoses(a, { ...b, morphWeights: undefined }, 0)).toThrow(
      'b.morphWeights is undefined',
    );
    expect(() => bulk.blendPoses(a, { ...b, morphWeights: [0, 0] }, 0)).toThrow(
      'b.morphWeights has 2 elements',
    );
  });

  test("morphs and twelve weights follow glTF's formulas, in every piece of a mesh", () => {
    const [count, joints] = [4100, 9];
    const [{ positions, normals, ...first }, ...others] = [0, 1, 2].map(() =>
      drawMesh(random, count, joints),
    );
    const moreJoints = others.map((set) => ({
      joints: Uint8Array.from(set.joints),
      weights: floatsOf(4 * count),
    }));
    const tangents = floatsOf(4 * count).map((value, i) => (i % 4 < 3 ? value + 2 : Math.sign(value)));
    const small = () => floatsOf(3 * count).map((value) => value / 8);
    const morphTargets = [
      { positions: small(), tangents: small() },
      { positions: new Float32Array(3 * count).fill(NaN) },
      { positions: small(), normals: small() },
    ];
    const morphWeights = [9, -0.5, 0, 1.5];
    const mirror = math.mat4FromScale([-1, 2, 1]);
    const palette = Array.from({ length: joints }, () => math.mat4Multiply(mirror, affine(random, 0.5)));
    const mesh = { positions, normals, tangents, ...first, moreJoints, morphTargets, firstMorph: 1 };
    const skinned = bulk.skinVertices(
      mesh,
      Floats.from(palette.flatMap((matrix) => [...matrix])),
      undefined,
      { morphWeights },
    );
    for (let i = 0; i < count; i += 41) {
      const pairs = [first, ...moreJoints].flatMap((set) =>
        [0, 1, 2, 3].map((k) => [palette[set.joints[4 * i + k]], Math.max(0, set.weights[4 * i + k])]),
      );
      const total = pairs.reduce((sum, [, weight]) => sum + weight, 0);
      const matrix = mirror.map((_, at) =>
        pairs.reduce((sum, [own, weight]) => sum + (own[at] * weight) / total, 0),
      );
      const morphed = (name, width) =>
        [0, 1, 2].map((k) =>
          [0, 2].reduce(
            (sum, target) => sum + morphWeights[target + 1] * (morphTargets[target][name]?.[3 * i + k] ?? 0),
            mesh[name][width * i + k],
          ),
        );
      const tangent = math.vec3Normalize(math.mat4TransformDirection(matrix, morphed('tangents', 4)));
      expectClose(
        skinned.positions.subarray(3 * i, 3 * i + 3),
        math.mat4TransformPoint(matrix, morphed('positions', 3)),
        1e-5,
      );
      expectClose(
        skinned.normals.subarray(3 * i, 3 * i + 3),
        math.mat4TransformNormal(matrix, morphed('normals', 3)),
        1e-5,
      );
      expectClose(skinned.tangents.subarray(4 * i, 4 * i + 4), [...tangent, -tangents[4 * i + 3]], 1e-5);
    }
  });

  test.each(['linear', 'dualQuat'])(
    'by the %s method, it does not matter which set a weight is in',
    (method) => {
      const mesh = { ...drawMesh(random, 300, 12), tangents: [0, 1, 0, 1] };
      mesh.weights = floatsOf(1200, -0.5);
      const matrices = Floats.from(Array.from({ length: 12 }, () => affine(random, 3)).flat());
      const half = (side) => ({
        joints: mesh.joints,
        weights: mesh.weights.map((weight, i) => (i % 2 === side ? weight : 0)),
      });
      const [whole, split] = [mesh, { ...mesh, ...half(0), moreJoints: [half(1)] }].map((own) =>
        bulk.skinVertices(own, matrices, new Floats(3000), { method }),
      );
      expectClose(split, whole, 1e-4);
    },
  );

  test('one set of joints for all moves every piece of a mesh', () => {
    const positions = floatsOf(3 * 2500);
    const matrices = Floats.from([...affine(random), ...affine(random)]);
    const skinned = bulk.skinVertices({ positions, joints: [1, 0, 0, 0], weights: [1, 0, 0, 0] }, matrices);
    expectClose(skinned.positions, bulk.mat4TransformPoint(matrices.subarray(16), positions), 1e-5);
  });

  test('a target has its own weight in a call that gives none', () => {
    const mesh = {
      positions: [1, 0, 0],
      joints: [0, 0, 0, 0],
      weights: [1, 0, 0, 0],
      morphTargets: [{ positions: [0, 4, 0], weight: 0.5 }],
    };
    const identity = Floats.from(math.mat4Identity());
    expect(bulk.skinVertices(mesh, identity).positions).toEqual(Floats.of(1, 2, 0));
    expect(bulk.skinVertices(mesh, identity, undefined, { morphWeights: [1] }).positions).toEqual(
      Floats.of(1, 4, 0),
    );
    expect(() =>
      bulk.skinVertices({ ...mesh, firstMorph: 1 }, identity, undefined, { morphWeights: [1] }),
    ).toThrow('morphWeights has 1 morph weights; it must have at least 2');
    const moreJoints = [{ joints: [0, 3, 0, 0], weights: [0, 1, 0, 0] }];
    expect(() => bulk.skinVertices({ ...mesh, moreJoints }, identity)).toThrow(
      'moreJoints[0].joints has 3 at vertex 0',
    );
  });
});

test.each([
  [{ joint: 1 }, 'sets the weights of joint 1, which has none'],
  [{ values: [0, 0, 0] }, 'values has length 3; it must be 2'],
  [{ morph: 2 }, 'morph is 2'],
  [{ morph: 1, path: 'scale' }, 'has a morph, but its path is "scale"'],
  [{ joint: 0, morph: 0, values: [1] }, 'is a second track for the weights of joint 0'],
])('a bad track of weights is named: %j', (fault, message) => {
  const track = { joint: 2, path: 'weights', times: [0], values: [0, 0] };
  expect(() =>
    bulk.createClip(face, [
      { ...track, joint: 0, values: [1] },
      { ...track, ...fault },
    ]),
  ).toThrow(message);
});
