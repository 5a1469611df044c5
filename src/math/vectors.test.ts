import fc from 'fast-check';
import * as glMatrix from 'gl-matrix';
import { Vector2, Vector3, Vector4 } from 'three';
import * as math from 'twinmath';
import { describe, expect, test } from 'vitest';
import { between, numbers } from '../../harness/tests/support/arbitraries.ts';
import { expectClose } from '../../harness/tests/support/close.ts';
import { sides } from '../../harness/tests/support/sides.ts';

describe.each([
  ['vec2', 2, Vector2],
  ['vec3', 3, Vector3],
  ['vec4', 4, Vector4],
])('%s', (family, size, Vector) => {
  const ours = (operation, ...args) => math[family + operation](...args);
  /** Padded with zeros, or cut, to the family's size. */
  const of = (...components) => Array.from({ length: size }, (_, i) => components[i] ?? 0);
  const inputs = [numbers(size), numbers(size), numbers(size), between(-2, 2)];

  test('agrees with gl-matrix', () => {
    const peer = glMatrix[family];
    fc.assert(
      fc.property(...inputs, (a, b, _, t) => {
        for (const name of ['Add', 'Subtract', 'Multiply', 'Min', 'Max'])
          expect(ours(name, a, b), name).toEqual(peer[name.toLowerCase()]([], a, b));
        for (const name of ['Negate', 'Floor', 'Ceil', 'Normalize'])
          expectClose(ours(name, a), peer[name.toLowerCase()]([], a), 1e-12);
        if (!b.includes(0)) expect(ours('Divide', a, b)).toEqual(peer.divide([], a, b));
        expectClose(ours('Scale', a, t), peer.scale([], a, t), 0);
        expectClose(ours('AddScaled', a, b, t), peer.scaleAndAdd([], a, b, t), 0);
        expectClose(ours('Lerp', a, b, t), peer.lerp([], a, b, t), 1e-12);
        expectClose(ours('Dot', a, b), peer.dot(a, b), 1e-12);
        expectClose(ours('Length', a), peer.length(a), 1e-12);
        expectClose(ours('LengthSquared', a), peer.squaredLength(a), 1e-12);
        expectClose(ours('Distance', a, b), peer.distance(a, b), 1e-12);
        expectClose(ours('DistanceSquared', a, b), peer.squaredDistance(a, b), 1e-12);
      }),
    );
  });

  test('agrees with three.js', () => {
    const peer = (v) => new Vector(...v);
    fc.assert(
      fc.property(...inputs, (a, b, c, t) => {
        const [low, high] = [ours('Min', b, c), ours('Max', b, c)];
        expectClose(ours('Clamp', a, low, high), peer(a).clamp(peer(low), peer(high)).toArray(), 0);
        expectClose(ours('Abs', a), peer(a).max(peer(a).negate()).toArray(), 0);
        expectClose(ours('Round', a), peer(a).round().toArray(), 0);
        expectClose(ours('WithLength', a, t), peer(a).setLength(t).toArray(), 1e-12);
        expectClose(
          ours('ClampLength', a, 10 + t),
          peer(a)
            .clampLength(0, 10 + t)
            .toArray(),
          1e-12,
        );
      }),
    );
  });

  test('Equals looks at every component, with EPSILON by default', () => {
    const a = of(1, 2, 3, 4);
    for (let i = 0; i < size; i++) {
      expect(ours('Equals', a, a.with(i, a[i] * (1 + 9e-7)))).toBe(true);
      expect(ours('Equals', a, a.with(i, a[i] * (1 + 2e-6)))).toBe(false);
    }
  });

  test.each([1e-300, 1e300])('a vector %d long has a length and a direction', (scale) => {
    expectClose(ours('Length', of(3 * scale, 4 * scale)) / scale, 5, 1e-15);
    expectClose(ours('Normalize', of(3 * scale, 4 * scale)), of(0.6, 0.8), 1e-15);
  });

  test.each([Array, Float32Array, Float64Array])('Set and Copy fill and return a %o', (Kind) => {
    const source = Object.freeze(of(1, 2, 3, 4));
    const [set, copied] = [Kind.from(of()), Kind.from(of())];
    expect(ours('Set', set, ...source)).toBe(set);
    expect(ours('Copy', copied, source)).toBe(copied);
    expect(ours('Copy', copied, copied)).toBe(copied);
    expect([[...set], [...copied]]).toEqual([source, source]);
  });

  describe.each(sides)('on the $name', ({ call }) => {
    test.each([
      ['zero stays zero', 'Normalize', [of()], of()],
      ['a tiny vector has a direction', 'Normalize', [of(3e-30, 4e-30)], of(0.6, 0.8)],
      ['a huge vector has a direction', 'Normalize', [of(3e37, 4e37)], of(0.6, 0.8)],
      ['a huge vector has a length', 'Length', [of(3e37, 4e37)], 5e37],
      ['dividing by zero is finite', 'Divide', [of(2, -2), of()], of(math.F32_MAX, -math.F32_MAX)],
      ['halves round up', 'Round', [of(2.5, -1.5)], of(3, -1)],
      ['a small end is kept', 'Lerp', [of(1e8, -1e8), of(1, 2), 1], of(1, 2)],
      ['a negative limit is zero', 'ClampLength', [of(3, 4), -1], of()],
    ])('%s', async (_, operation, args, expected) => {
      expectClose(await call(family + operation, ...args), expected);
    });
  });
});
