import { createCompute } from '../../src/entries/compute.ts';
import * as math from '../../src/math/f64.ts';
import type { Bounds } from '../../src/operations/bounds/description.ts';
import { BOUNDS_OF_GROUPS } from '../../src/operations/groups/description.ts';
import * as domains from '../domains/index.ts';
import { defineCheck } from '../runner/check.ts';
import { runOnBuffers } from '../runner/levels.ts';
import type { Operation } from '../runner/operation.ts';
import { defineTwin, elementsOf, packed } from '../runner/twin.ts';

const groups = defineTwin({
  operation: BOUNDS_OF_GROUPS,
  rule: 'equal, over the boxes that have no NaN',
  reason: 'Coordinates are only compared.',
  draw(random, round): [Float32Array, number] {
    // The range reaches the subnormals, which arithmetic on a GPU may flush.
    const reach = round % 4 === 3 ? 1e-42 : random.magnitude(1e-30, 1e30);
    const boxes = packed(random.integer(round === 1 ? 2500 : 1, 3000), () => {
      const [a, b] = [0, 1].map(() => domains.near(random, [0, 0, 0], reach));
      // A flat box is not empty, even from +0 to −0.
      if (random.chance(0.02)) return [-2 * reach, 0, a[2], 2 * reach, -0, a[2]];
      return random.chance(0.1) ? [...a, ...b] : [...math.vec3Min(a, b), ...math.vec3Max(a, b)];
    });
    for (let i = 0; i < boxes.length; i++)
      if (random.chance(0.002)) boxes[i] = random.pick([NaN, -0, i % 6 < 3 ? -Infinity : Infinity]);
    // These two NaNs are next to the infinities.
    const words = new Uint32Array(boxes.buffer);
    for (let i = 0; i < words.length; i++)
      if (random.chance(0.002)) words[i] = i % 6 < 3 ? 0xff800001 : 0x7f800001;
    // The second round has several groups, each of which takes three levels.
    return [boxes, round === 1 ? 70 : Math.floor(random.magnitude(1, round % 2 ? 4000 : 20))];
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

/** The other checks' countBuffers leave nothing out. Groups show one best, since their work is counted in three units. */
const counted = defineCheck({
  name: 'countBuffer',
  rule: 'boundsOfGroups writes the groups of the boxes before the count, and no others',
  reason: groups.reason,
  async run({ device, resources, random }) {
    const compute = resources.keep(createCompute(device));
    const countBuffer = resources.buffer(4);
    // A group of the second size takes a whole workgroup. The last count is that of all the boxes.
    for (const size of [8, 1024, 70]) {
      const [boxes] = groups.draw(random, 1) as [Float32Array, number];
      const count = size === 70 ? boxes.length / 6 : random.integer(1200, 2000);
      device.queue.writeBuffer(countBuffer, 0, Uint32Array.of(count));
      const result = await runOnBuffers(device, compute, BOUNDS_OF_GROUPS, [boxes, size], 512, {
        countBuffer,
      });
      const problem = groups.judge(result, boxes.subarray(0, 6 * count), size);
      if (problem) return [`with a count of ${count}: ${problem}`];
    }
    return [];
  },
});

export default [groups, counted] as readonly Operation[];
