import fc from 'fast-check';
import { MathUtils } from 'three';
import * as math from 'twinmath';
import { describe, expect, test } from 'vitest';
import { between, numbers } from '../../harness/tests/support/arbitraries.ts';
import { expectClose } from '../../harness/tests/support/close.ts';
import { sides } from '../../harness/tests/support/sides.ts';

describe.each(sides)('on the $name', ({ call }) => {
  test.each([
    ['a lerp to a small end', 'scalarLerp', [1e8, 1, 1], 1],
    ['a lerp from a small start', 'scalarLerp', [1, 1e8, 0], 1],
    ['a lerp between equal ends', 'scalarLerp', [7, 7, 0.3], 7],
    ['an inverted clamp', 'scalarClamp', [5, 2, 1], 1],
    ['an empty range', 'scalarInverseLerp', [2, 2, 3], 0],
    ['a remap of an empty range', 'scalarRemap', [3, 2, 2, 10, 20], 10],
    ['a remap of the end', 'scalarRemap', [3, -1e7, 3, 1e8, 1], 1],
    ['reversed edges', 'scalarSmoothstep', [4, 0, 3], 0.15625],
    ['before equal edges', 'scalarSmoothstep', [2, 2, 1], 0],
    ['on equal edges', 'scalarSmoothstep', [2, 2, 2], 1],
    ['an angle in range', 'scalarWrapAngle', [-3.140625], -3.140625],
    ['damping back in time', 'scalarDamp', [1, 2, 5, -1], 1],
    ['equality is absolute below 1', 'scalarEquals', [1e-9, 9e-7, math.EPSILON], true],
    ['equality is relative above 1', 'scalarEquals', [1e7, 1e7 + 8, math.EPSILON], true],
    ['equality has its limit', 'scalarEquals', [1e7, 1e7 + 12, math.EPSILON], false],
  ])('%s', async (_, name, args, expected) => {
    expect(await call(name, ...args)).toBe(expected);
  });

  test('angles wrap without drift, and blend across the seam', async () => {
    expectClose(await call('scalarWrapAngle', 2 ** 100), Math.asin(-0.8721836054182673));
    expectClose(await call('scalarWrapAngle', -7), 2 * Math.PI - 7);
    expectClose(await call('scalarLerpAngle', 3, -3, 0.5), Math.PI);
  });
});

test('an infinity equals only itself, and NaN nothing', () => {
  expect(math.scalarEquals(Infinity, Infinity)).toBe(true);
  expect(math.scalarEquals(Infinity, 1e300)).toBe(false);
  expect(math.scalarEquals(Infinity, -Infinity)).toBe(false);
  expect(math.scalarEquals(NaN, NaN)).toBe(false);
});

test('agrees with three.js', () => {
  fc.assert(
    fc.property(numbers(3), between(0.1, 10), between(0, 1), ([x, low, other], width, t) => {
      const high = low + width;
      expectClose(math.degToRad(x), MathUtils.degToRad(x), 1e-12);
      expectClose(math.radToDeg(x), MathUtils.radToDeg(x), 1e-12);
      expect(math.scalarClamp(x, low, high)).toBe(MathUtils.clamp(x, low, high));
      expectClose(math.scalarLerp(x, other, t), MathUtils.lerp(x, other, t), 1e-12);
      expectClose(math.scalarInverseLerp(low, high, x), MathUtils.inverseLerp(low, high, x), 1e-12);
      expectClose(
        math.scalarRemap(x, low, high, other, t),
        MathUtils.mapLinear(x, low, high, other, t),
        1e-11,
      );
      expectClose(math.scalarSmoothstep(low, high, x), MathUtils.smoothstep(x, low, high), 1e-12);
      expectClose(math.scalarDamp(x, other, width, t), MathUtils.damp(x, other, width, t), 1e-12);
    }),
  );
});

test('whole turns make no difference to a wrapped angle', () => {
  fc.assert(
    fc.property(between(-3.14, 3.14), fc.integer({ min: -1000, max: 1000 }), (angle, turns) => {
      expectClose(math.scalarWrapAngle(angle + 2 * Math.PI * turns), angle, 1e-11);
      expectClose(math.scalarLerpAngle(1, 1 + angle + 2 * Math.PI * turns, 0.25), 1 + angle / 4, 1e-11);
    }),
  );
});
