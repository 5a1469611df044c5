import { vec3 } from 'gl-matrix';
import * as math from 'twinmath/f64';
import { expect, test } from 'vitest';
import { expectClose } from '../../harness/tests/support/close.ts';

const points = [
  [0.1, 2, 3],
  [4, 0.7, -4],
  [0, 8, 2.3],
  [-5, 6.1, 7],
];

test.each([
  ['vec3Hermite', vec3.hermite],
  ['vec3Bezier', vec3.bezier],
])('%s agrees with gl-matrix, and meets its ends exactly', (name, peer) => {
  for (let t = -0.5; t < 1.5; t += 0.07) expectClose(math[name](...points, t), peer([], ...points, t), 1e-12);
  expect([math[name](...points, 0), math[name](...points, 1)]).toEqual([points[0], points[3]]);
});

test('mat4Blend4 moves a point to the weighted mean of its images', () => {
  const matrices = points.map((point) => math.mat4FromTranslation(point));
  const imageBy = (weights) => math.mat4TransformPoint(math.mat4Blend4(...matrices, weights), [0, 0, 0]);
  expectClose(imageBy([0.49, 0.49, 0, 0]), math.vec3Lerp(points[0], points[1], 0.5), 1e-12);
  expectClose(imageBy([-9, 0, 64, 192]), math.vec3Lerp(points[2], points[3], 0.75), 1e-12);
  expect(math.mat4Blend4(...matrices, [0, 0, 0, 0])).toEqual(matrices[0]);
  expectClose(math.mat4Blend4(...matrices, [9, 0, 0, 0]), matrices[0], 0);
});
