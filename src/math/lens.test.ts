import { mat4 } from 'gl-matrix';
import * as math from 'twinmath/f64';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../harness/tests/support/close.ts';

test("four angles give gl-matrix's projection, and the other conventions differ only in depth", () => {
  const degrees = { leftDegrees: 52, rightDegrees: 41, downDegrees: 55, upDegrees: -10 };
  const angles = Object.values(degrees).map((angle) => (angle * Math.PI) / 180);
  const peer = mat4.perspectiveFromFieldOfView(mat4.create(), degrees, 0.1, 50);
  expectClose(math.mat4FieldOfViewWebGPU(...angles, 0.1, 50), peer);
  expectClose(math.mat4DepthFromGL(math.mat4FieldOfViewGL(...angles, 0.1, 50)), peer);
  const corner = [-0.1 * Math.tan(angles[0]), 0.1 * Math.tan(angles[3]), -0.1];
  expectClose(math.mat4TransformPoint(math.mat4FieldOfViewReverseZ(...angles, 0.1, 50), corner), [-1, 1, 1]);
});

describe.each([
  ['OffAxis', 'WebGPU', 40],
  ['OffAxis', 'ReverseZ', 40],
  ['Orthographic', 'WebGPU', 40],
  ['Orthographic', 'ReverseZ', 40],
  ['OffAxis', 'WebGPU', Infinity],
  ['OffAxis', 'ReverseZ', Infinity],
])('an oblique near plane, %s %s to %d', (kind, depth, far) => {
  const projection = math[`mat4${kind}${depth}`](-1, 2, -0.5, 1, 2, far);
  const reverseZ = depth === 'ReverseZ';
  const plane = math.planeFromPointNormal([0, 0, -5], [0.3, -0.4, -1]);
  const oblique = math.mat4ObliqueNear(projection, plane, reverseZ);
  const fromNear = (p) => Math.abs(math.mat4TransformPoint(oblique, p)[2] - Number(reverseZ));

  test('puts the plane at the near depth, and moves nothing on the screen', () => {
    for (const p of [
      [1, 0.5, -7],
      [-1, 0, -3],
    ]) {
      expectClose(fromNear(math.planeProjectPoint(plane, p)), 0, 1e-12);
      const [before, after] = [projection, oblique].map((m) => math.mat4TransformPoint(m, p).slice(0, 2));
      expect(after).toEqual(before);
      expect(math.frustumContainsPoint(math.frustumFromMatrix(oblique), p)).toBe(p[2] < -5);
    }
  });

  test('keeps every far corner, and just reaches one', () => {
    const frustum = math.frustumFromMatrix(
      math[`mat4${kind}${depth}`](-1, 2, -0.5, 1, 2, Math.min(far, 1e8)),
    );
    const depths = [0, 1, 2, 3].map((i) => fromNear(math.frustumCorner(frustum, i + (reverseZ ? 0 : 4))));
    expectClose(Math.max(...depths), 1);
  });

  test('is refused if it faces the eye', () => {
    expect(math.mat4ObliqueNear(projection, math.vec4Negate(plane), reverseZ)).toEqual(projection);
  });
});
