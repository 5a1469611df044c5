import * as math from 'twinmath';
import * as bulk from 'twinmath/bulk';
import { describe, expect, test } from 'vitest';
import { meshes, run, skeleton, walk } from '../../../harness/site/demo/crowd/character.ts';
import { expectClose } from '../../../harness/tests/support/close.ts';
import { createThreeCharacter, skinWithThree } from '../../../harness/tests/support/three-character.ts';
import { drawMesh } from '../../../parity/operations/animation.ts';
import { Random } from '../../../parity/runner/random.ts';

const random = new Random(1, 'skin');
const vertex = { positions: [0, 1, 0], joints: Uint8Array.of(0, 1, 0, 0), weights: [0.5, 0.5, 0, 0] };

describe.each([Float32Array, Float64Array])('in a $name', (Floats) => {
  const paletteOf = (...matrices) => Floats.from(matrices.flatMap((matrix) => [...matrix]));

  test('the real character matches three.js at seeded times and blends', () => {
    const three = createThreeCharacter();
    for (let round = 0; round < 12; round++) {
      const [walkTime, runTime, blend] = [walk.duration, run.duration, 1].map((most) =>
        Math.fround(random.between(0, most)),
      );
      const weight = round < 2 ? round : blend;
      const pose = bulk.blendPoses(
        bulk.sampleClip(walk, Floats.of(walkTime)),
        bulk.sampleClip(run, Floats.of(runTime)),
        weight,
      );
      const matrices = bulk.skinMatrices(skeleton, pose);
      const theirs = three.pose(walkTime, runTime, weight);
      expectClose(matrices.subarray(0, theirs.length), theirs, 1e-5);
      const mesh = meshes[round % 2];
      const expected = skinWithThree(three.meshes[round % 2], new Float32Array(mesh.positions.length));
      expectClose(bulk.skinVertices(mesh, matrices).positions, expected, 1e-5);
    }
  });

  describe.each(['linear', 'dualQuat'])('by the %s method', (method) => {
    const skin = (mesh, matrices, out) => bulk.skinVertices(mesh, matrices, out, { method });

    test.each([
      [Float32Array.of(0.49, 0.49, 0, 0), Uint32Array],
      [Uint8Array.of(127, 127, 0, 0), Uint8Array],
      [Uint16Array.of(32_767, 32_767, 0, 0), Uint16Array],
      [Float32Array.of(0, 0, -1, 0), Array],
    ])('weights need not sum to 1: %s', (weights, Joints) => {
      const far = math.mat4FromTranslation([3000, 0, 0]);
      const { positions } = skin({ ...vertex, joints: Joints.of(0, 1, 0, 0), weights }, paletteOf(far, far));
      expect(positions).toEqual(Floats.of(3000, 1, 0));
    });

    test.each([
      [Float32Array.of(0.8, 0, 0, 0), Uint8Array.of(51, 0, 0, 0)],
      [Uint8Array.of(204, 0, 0, 0), [0.2, 0, 0, 0]],
      [Uint16Array.of(52_428, 0, 0, 0), { data: Uint8Array.of(9, 51, 0, 0, 0), offset: 1 }],
    ])('each set of weights is in the units of its own type: %s', (weights, more) => {
      const mesh = { ...vertex, weights, moreJoints: [{ joints: [1, 0, 0, 0], weights: more }] };
      const matrices = paletteOf(math.mat4Identity(), math.mat4FromTranslation([10, 0, 0]));
      expectClose(skin(mesh, matrices).positions, [2, 1, 0], 1e-5);
    });

    test.each([[[2, 0.5, 3]], [[-1e-3, 2e-3, 1e-3]], [[1, 0, 1]]])(
      'a scale of %j with shear moves points and normals as its matrix does',
      (scale) => {
        const turned = math.mat4FromRotationTranslationScale([0.2, 0.4, 0.4, 0.8], [1, 2, 3], [1, 1, 1]);
        const matrix = math.mat4Multiply(math.mat4FromScale(scale), turned);
        const mesh = drawMesh(random, 9, 2);
        const { positions, normals } = skin(mesh, paletteOf(matrix, matrix));
        expectClose(positions, bulk.mat4TransformPoint(matrix, mesh.positions), 1e-5);
        if (!scale.includes(0)) expectClose(normals, bulk.mat4TransformNormal(matrix, mesh.normals), 1e-5);
      },
    );

    test('a twist keeps its radius only with dual quaternions', () => {
      const twist = paletteOf(math.mat4FromRotationX(-1.4), math.mat4FromRotationX(1.4));
      expectClose(skin(vertex, twist).positions, [0, method === 'linear' ? Math.cos(1.4) : 1, 0]);
    });

    test('a NaN in a joint does not reach the vertices that give it no weight', () => {
      const matrices = paletteOf(Array(16).fill(NaN), math.mat4FromTranslation([1, 0, 0]));
      expectClose(skin({ ...vertex, weights: [0, 1, 0, 0] }, matrices).positions, [1, 1, 0]);
    });

    test('it works in place on interleaved vertices', () => {
      const mesh = drawMesh(random, 1500, 2);
      const matrices = paletteOf(math.mat4FromRotationX(1), math.mat4FromScale([1, 2, 3]));
      const both = skin(
        mesh,
        paletteOf(math.mat4Identity(), math.mat4Identity()),
        new Float32Array(6 * 1500),
      );
      const [positions, normals] = [0, 3].map((offset) => ({ data: both, stride: 6, offset }));
      skin({ ...mesh, positions, normals }, matrices, { positions, normals });
      expectClose(both, skin(mesh, matrices, new Float32Array(6 * 1500)), 1e-5);
    });
  });

  test.each([Int8Array, Uint8Array, Uint16Array])('tangents in a $name are refused', (Codes) => {
    const identity = paletteOf(math.mat4Identity(), math.mat4Identity());
    const message = `tangents is a${Codes === Int8Array ? 'n' : ''} ${Codes.name} of length 4; it must be a Float32Array`;
    expect(() => bulk.skinVertices({ ...vertex, tangents: new Codes(4) }, identity)).toThrow(message);
    expect(() =>
      bulk.skinVertices({ ...vertex, tangents: [1, 0, 0, 1] }, identity, { tangents: new Codes(4) }),
    ).toThrow(message);
  });

  test.each([Uint8Array, Uint16Array, Uint32Array])(
    'a joint with no matrix throws at once: $name',
    (Joints) => {
      const mesh = { ...drawMesh(random, 2051, 1), joints: new Joints(4 * 2051) };
      mesh.joints[4 * 2050 + 3] = 1;
      const out = new Float32Array(6 * 2051);
      const identity = paletteOf(math.mat4Identity());
      expect(() => bulk.skinVertices(mesh, identity, out)).toThrow('mesh.joints has 1 at vertex 2050');
      expect(out.some(Boolean)).toBe(false);
      expect(() => bulk.skinVertices({ ...mesh, joints: new Float32Array(4) }, identity)).toThrow(
        'Uint8Array',
      );
      expect(() => bulk.skinVertices(mesh, identity, out, { method: 'dq' })).toThrow('method is "dq"');
    },
  );
});
