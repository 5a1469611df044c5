import { type Bounds, BOUNDS_OF_POINTS } from '../../src/operations/bounds/description.ts';
import * as math from '../../src/math/f64.ts';
import * as domains from '../domains/index.ts';
import { defineTwin, elementsOf, packed } from '../runner/twin.ts';

export default defineTwin({
  operation: BOUNDS_OF_POINTS,
  rule: 'equal, over the finite points',
  reason: 'Coordinates are only compared.',
  draw(random, round): [Float32Array] {
    if (round === 1) return [Float32Array.of(math.F32_MAX, 0, -0, 1, NaN, 1)];
    // The range reaches the subnormals, which arithmetic on a GPU may flush.
    const size = round % 4 === 3 ? 1e-42 : random.magnitude(1e-30, 1e30);
    const center = domains.near(random, [0, 0, 0], 3 * size);
    const points = packed(Math.floor(random.magnitude(round === 0 ? 8193 : 1, 20_000)), () =>
      domains.near(random, center, size),
    );
    for (let i = 3; i < points.length; i++)
      if (random.chance(0.01)) points[i] = random.pick([NaN, Infinity, -Infinity]);
    return [points];
  },
  judge({ min, max }: Bounds, points) {
    const box = math.aabbEmpty();
    for (const p of elementsOf(points, 3)) if (p.every(Number.isFinite)) math.aabbExpandPoint(box, p, box);
    const [actual, expected] = [[...min, ...max].join(', '), [...box.min, ...box.max].join(', ')];
    return actual === expected ? undefined : `the box is [${actual}], not [${expected}]`;
  },
});
