import * as math from 'twinmath';
import * as shader from 'twinmath/wgsl';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../harness/tests/support/close.ts';
import { compute } from '../../harness/tests/support/gpu.ts';
import { sides } from '../../harness/tests/support/sides.ts';

describe.each(sides)('on the $name', ({ call }) => {
  test.each([
    ['scalarSin', [Math.PI / 6], 0.5],
    ['scalarSin', [2 ** 100], -0.8721836054182673],
    ['scalarCos', [-Math.PI / 3], 0.5],
    ['scalarTan', [(3 * Math.PI) / 4], -1],
    ['scalarAsin', [0.5], Math.PI / 6],
    ['scalarAsin', [1 + 2 ** -23], Math.PI / 2],
    ['scalarAcos', [1 + 2 ** -23], 0],
    ['scalarAcos', [-2], Math.PI],
    ['scalarAtan2', [-1, -1], (-3 * Math.PI) / 4],
    ['scalarAtan2', [-0, -1], Math.PI],
    ['scalarAtan2', [0, -0], 0],
  ])('%s of %j', async (name, args, expected) => {
    expectClose(await call(name, ...args), expected);
  });
});

// Parity judges the sine against 1, which would pass a mirror that gave 0 for every angle under 2e-7.
test.each([
  ['scalarSin', 2],
  ['scalarTan', 6],
])('the mirror of %s keeps its relative accuracy down to the smallest angles', async (name, k) => {
  const angles = Float32Array.from({ length: 4001 }, (_, i) => (-1) ** i * 2 ** (-i / 32));
  const results = await compute.map(shader[name], [angles]);
  const errors = Array.from(angles, (angle, i) => Math.abs(results[i] / math[name](angle) - 1));
  expect(Math.max(...errors)).toBeLessThanOrEqual(k * 2 ** -23);
});
