import * as math from 'twinmath/f64';
import { expect, test } from 'vitest';
import { expectClose } from '../../harness/tests/support/close.ts';
import { unitQuats, vec3s } from '../../parity/domains/index.ts';
import { Random } from '../../parity/runner/random.ts';

const random = new Random(1, 'dual quaternions');
const motions = Array.from({ length: 64 }, () => {
  const [rotation, translation] = [unitQuats(random), vec3s(0.1, 100)(random)];
  return {
    translation,
    dq: math.dualQuatFromRotationTranslation(rotation, translation),
    matrix: math.mat4FromRotationTranslationScale(rotation, translation, [1, 1, 1]),
  };
});
const scaled = ({ real, dual }, k) => ({ real: math.vec4Scale(real, k), dual: math.vec4Scale(dual, k) });

/** A turn about the line along Z through `pivot`. */
function hinge(pivot, angle) {
  const rotation = math.quatFromAxisAngle([0, 0, 1], angle);
  return math.dualQuatFromRotationTranslation(
    rotation,
    math.vec3Subtract(pivot, math.quatRotateVec3(rotation, pivot)),
  );
}

test('dual quaternions move, compose and invert as their matrices do', () => {
  motions.forEach(({ dq, matrix, translation }, i) => {
    const other = motions.at(i - 1);
    expectClose(math.dualQuatToMat4(dq), matrix, 1e-12);
    expectClose(math.dualQuatGetTranslation(dq), translation, 1e-12);
    expectClose(
      math.dualQuatTransformPoint(dq, [1, 2, 3]),
      math.mat4TransformPoint(matrix, [1, 2, 3]),
      1e-12,
    );
    expectClose(
      math.dualQuatToMat4(math.dualQuatMultiply(dq, other.dq)),
      math.mat4Multiply(matrix, other.matrix),
      1e-12,
    );
    const drifted = { real: math.vec4Scale(dq.real, 3), dual: other.dq.dual };
    expectClose(
      math.dualQuatMultiply(drifted, math.dualQuatInverse(drifted)),
      math.dualQuatIdentity(),
      1e-12,
    );
  });
});

test('normalising takes out a length and what lies along the real part', () => {
  for (const { dq } of motions) {
    const drifted = scaled({ real: dq.real, dual: math.vec4AddScaled(dq.dual, dq.real, 0.3) }, 7);
    expectClose(math.dualQuatNormalize(drifted), dq, 1e-12);
  }
  const zeroReal = { real: [0, 0, 0, 0], dual: [1, 2, 3, 4] };
  expect(math.dualQuatNormalize(zeroReal)).toEqual(math.dualQuatIdentity());
  expect(math.dualQuatInverse(zeroReal)).toEqual(math.dualQuatIdentity());
});

test('a blend of turns about one hinge is a turn about it, whatever the signs', () => {
  const pivot = [5, -2, 1];
  const [start, end] = [hinge(pivot, 0.2), scaled(hinge(pivot, 2.2), -1)];
  expectClose(math.dualQuatBlend(start, end, 0.5), hinge(pivot, 1.2), 1e-12);
  // The first has no weight, and lies so that taking signs from it would send the blend the long way round.
  const unused = hinge(pivot, 1.2 + Math.PI);
  expectClose(math.dualQuatBlend4(unused, start, end, unused, [0, 127, 127, 0]), hinge(pivot, 1.2), 1e-12);
});

test('quatPow multiplies the angle, and repeats the product', () => {
  for (const { dq } of motions) {
    const q = dq.real;
    expectClose(math.quatPow(q, 3), math.quatMultiply(q, math.quatMultiply(q, q)), 1e-12);
    expectClose(math.quatPow(math.vec4Scale(q, 5), -1), math.quatConjugate(q), 1e-12);
    const root = math.quatPow(q, 0.5);
    expectClose(math.quatMultiply(root, root), q, 1e-12);
  }
});
