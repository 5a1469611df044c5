import fc from 'fast-check';
import * as gl from 'gl-matrix';
import * as math from 'twinmath/f64';
import { describe, test } from 'vitest';
import { between } from '../../harness/tests/support/arbitraries.ts';
import { expectClose } from '../../harness/tests/support/close.ts';
import { sides } from '../../harness/tests/support/sides.ts';

const range = (low, high) =>
  fc.tuple(between(low, high), between(0.5, 100)).map(([start, size]) => [start, start + size]);
const lenses = fc.tuple(between(0.1, 3), between(0.2, 5), range(0.01, 10)).map((parts) => parts.flat());
const boxes = fc.tuple(range(-50, 10), range(-50, 10), range(0.01, 10)).map((parts) => parts.flat());

test('projections agree with gl-matrix', () => {
  fc.assert(
    fc.property(lenses, boxes, (lens, box) => {
      expectClose(math.mat4PerspectiveRadWebGPU(...lens), gl.mat4.perspectiveZO([], ...lens), 1e-12);
      expectClose(math.mat4PerspectiveRadGL(...lens), gl.mat4.perspectiveNO([], ...lens), 1e-12);
      expectClose(math.mat4OrthographicWebGPU(...box), gl.mat4.orthoZO([], ...box), 1e-12);
      expectClose(math.mat4OrthographicGL(...box), gl.mat4.orthoNO([], ...box), 1e-12);
      expectClose(math.mat4OffAxisGL(...box), gl.mat4.frustum([], ...box), 1e-12);
    }),
  );
});

describe.each([
  ['WebGPU', 0, 1, 0.75],
  ['ReverseZ', 1, 0, 0.25],
  ['GL', -1, 1, 0.5],
])('%s', (depth, nearDepth, farDepth, depthAt2) => {
  test('takes the corners of the view to the corners of NDC', () => {
    fc.assert(
      fc.property(boxes, (box) => {
        const [left, right, bottom, top, near, far] = box;
        for (const [kind, spread] of [
          ['Orthographic', 1],
          ['OffAxis', far / near],
        ]) {
          const m = math[`mat4${kind}${depth}`](...box);
          expectClose(math.mat4TransformPoint(m, [left, bottom, -near]), [-1, -1, nearDepth], 1e-11);
          expectClose(
            math.mat4TransformPoint(m, [right * spread, top * spread, -far]),
            [1, 1, farDepth],
            1e-11,
          );
        }
      }),
    );
  });

  test('a perspective is a centred off-axis view, in radians or degrees', () => {
    fc.assert(
      fc.property(lenses, ([fovY, aspect, near, far]) => {
        const top = near * Math.tan(fovY / 2);
        const expected = math[`mat4OffAxis${depth}`](-top * aspect, top * aspect, -top, top, near, far);
        expectClose(math[`mat4PerspectiveRad${depth}`](fovY, aspect, near, far), expected, 1e-12);
        expectClose(
          math[`mat4PerspectiveDeg${depth}`](math.radToDeg(fovY), aspect, near, far),
          expected,
          1e-12,
        );
      }),
    );
  });

  describe.each(sides)('on the $name', ({ call }) => {
    test.each([Infinity, math.F32_MAX])('a far plane at %d is unbounded', async (far) => {
      const depthOf = async (name, ...view) =>
        math.mat4TransformPoint(await call(`mat4${name}${depth}`, ...view, 0.5, far), [0, 0, -2])[2];
      expectClose(await depthOf('PerspectiveDeg', 90, 1), depthAt2);
      expectClose(await depthOf('OffAxis', -1, 2, -3, 4), depthAt2);
      expectClose(await depthOf('Orthographic', -1, 2, -3, 4), nearDepth);
    });

    test('a view with no volume gives the identity', async () => {
      for (const [name, ...view] of [
        ['PerspectiveRad', 1, 0, 1, 2],
        ['Orthographic', 0, 0, 0, 1, 1, 2],
        ['OffAxis', 0, 1, 0, 1, 2, 2],
      ])
        expectClose(await call(`mat4${name}${depth}`, ...view), math.mat4Identity(), 0);
    });
  });
});

test.each([
  ['PerspectiveRad', lenses],
  ['Orthographic', boxes],
  ['OffAxis', boxes],
])('mat4DepthFromGL turns mat4%sGL into its WebGPU twin, with a view or without', (kind, sizes) => {
  const view = math.mat4LookAt([1, 2, 3], [4, 0, -1], [0, 1, 0]);
  fc.assert(
    fc.property(sizes, fc.boolean(), (finite, isEndless) => {
      const args = isEndless ? finite.with(-1, Infinity) : finite;
      const [fromGl, twin] = ['GL', 'WebGPU'].map((depth) => math[`mat4${kind}${depth}`](...args));
      expectClose(math.mat4DepthFromGL(fromGl), twin, 1e-12);
      expectClose(
        math.mat4DepthFromGL(math.mat4Multiply(fromGl, view)),
        math.mat4Multiply(twin, view),
        1e-12,
      );
    }),
  );
});
