import * as math from '../../src/math/f64.ts';
import type { Bounds } from '../../src/operations/bounds/description.ts';
import { BOUNDS_OF_GROUPS } from '../../src/operations/groups/description.ts';
import * as domains from '../domains/index.ts';
import { defineTwin, elementsOf, packed } from '../runner/twin.ts';

export default defineTwin({
  operation: BOUNDS_OF_GROUPS,
  rule: 'equal, over the boxes that have no NaN',
  reason: 'Coordinates are only compared.',
  draw(random, round): [Float32Array, number] {
    // The range reaches the subnormals, which arithmetic on a GPU may flush.
    const reach = round % 4 === 3 ? 1e-42 : random.magnitude(1e-30, 1e30);
    const boxes = packed(random.integer(1, 3000), () => {
      const [a, b] = [0, 1].map(() => domains.near(random, [0, 0, 0], reach));
      return random.chance(0.1) ? [...a, ...b] : [...math.vec3Min(a, b), ...math.vec3Max(a, b)];
    });
    for (let i = 0; i < boxes.length; i++)
      if (random.chance(0.002)) boxes[i] = random.pick([NaN, -0, i % 6 < 3 ? -Infinity : Infinity]);
    return [boxes, Math.floor(random.magnitude(1, round % 2 ? 4000 : 20))];
  },
  judge({ min, max }: Bounds, boxes, size) {
    const unions: math.Aabb[] = [];
    for (const [i, box] of elementsOf(boxes, 6).entries()) {
      const union = (unions[Math.floor(i / size)] ??= math.aabbEmpty());
      const next = { min: box, max: box.subarray(3) };
      if (!box.some(Number.isNaN) && !math.aabbIsEmpty(next)) math.aabbUnion(union, next, union);
    }
    if (min.length !== 3 * unions.length || max.length !== min.length)
      return `there are ${min.length} and ${max.length} floats for ${unions.length} groups`;
    for (const [i, union] of unions.entries()) {
      const actual = [min, max].map((corner) => corner.subarray(3 * i, 3 * i + 3).join(', ')).join(', ');
      const expected = [...union.min, ...union.max].join(', ');
      if (actual !== expected) return `group ${i}, of ${size} boxes, is [${actual}], not [${expected}]`;
    }
    return undefined;
  },
});
