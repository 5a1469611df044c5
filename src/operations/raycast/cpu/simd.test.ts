// The SIMD filter may pass too much, but never too little: the answers are those of testing every pair.

import * as math from 'twinmath';
import * as bulk from 'twinmath/bulk';
import { expect, test } from 'vitest';
import * as domains from '../../../../parity/domains/index.ts';
import { Random } from '../../../../parity/runner/random.ts';

/** Each makes an item of about `size` with the point `p` on its surface. */
const KINDS = [
  {
    name: 'raycastAabbs',
    touching(random, p, size) {
      const other = domains.near(random, p, size);
      return [Math.min, Math.max].flatMap((pick) => p.map((c, i) => pick(c, other[i])));
    },
    test: (ray, item) => math.rayIntersectAabb(ray, { min: item.slice(0, 3), max: item.slice(3) }),
  },
  {
    name: 'raycastSpheres',
    touching: (random, p, size) => [...math.vec3AddScaled(p, domains.unitVec3s(random), size), size],
    test: (ray, item) => math.rayIntersectSphere(ray, item),
  },
  {
    name: 'raycastTriangles',
    touching: (random, p, size) => [...p, ...domains.near(random, p, size), ...domains.near(random, p, size)],
    test: (ray, item) => math.rayIntersectTriangle(ray, item.slice(0, 3), item.slice(3, 6), item.slice(6)),
  },
];

function nearest(kind, [ox, oy, oz, dx, dy, dz, tMin, tMax], items) {
  const ray = math.rayCreate([ox, oy, oz], [dx, dy, dz], tMin, tMax);
  let best = [bulk.NO_HIT, math.F32_MAX];
  items.forEach((item, i) => {
    const t = Math.fround(kind.test(ray, item).t);
    if (t < best[1]) best = [i, t];
  });
  return best;
}

test.each(KINDS)('$name keeps every grazing hit, at any scale and distance from the origin', (kind) => {
  const random = new Random(11, kind.name);
  let hits = 0;
  for (let round = 0; round < 120; round++) {
    const scale = random.pick([1, random.magnitude(1e-40, 1e30)]);
    const center = domains.vec3s(scale * 1e-3, scale * 1e7)(random);
    const rays = [];
    const items = [];
    for (let i = 0; i < 67; i++) {
      const p = domains.near(random, center, scale).map(Math.fround);
      const origin = math
        .vec3AddScaled(p, domains.unitVec3s(random), scale * random.magnitude(1e-3, 1e4))
        .map(Math.fround);
      const range = random.pick([
        [0, Infinity],
        [0, 1],
        [1, 1],
        [-Infinity, 2],
      ]);
      rays.push([...origin, ...math.vec3Subtract(p, origin), ...range].map(Math.fround));
      items.push(kind.touching(random, p, scale * random.magnitude(1e-7, 0.3)).map(Math.fround));
    }
    const odd = random.pick(items);
    odd[random.integer(0, odd.length - 1)] = random.pick([NaN, Infinity, -Infinity, math.F32_MAX, 0]);

    const { index, t } = bulk[kind.name](Float32Array.from(rays.flat()), Float32Array.from(items.flat()));
    expect(rays.map((_, i) => [index[i], t[i]])).toEqual(rays.map((ray) => nearest(kind, ray, items)));
    hits += index.filter((item) => item !== bulk.NO_HIT).length;
  }
  expect(hits).toBeGreaterThan(2000);
});

test.each(KINDS)('$name finds the first of equals across tiles, in any memory', (kind) => {
  const random = new Random(12, kind.name);
  const distinct = Array.from({ length: 1001 }, () =>
    kind.touching(random, domains.near(random, [0, 0, 0], 5), 1).map(Math.fround),
  );
  const items = [...distinct, ...distinct, ...distinct];
  const rays = Array.from({ length: 40 }, () =>
    [0, 0, 0, ...domains.unitVec3s(random), 0, Infinity].map(Math.fround),
  );
  const expected = rays.map((ray) => nearest(kind, ray, distinct));
  const arena = bulk.createArena(1 << 20);
  for (const gap of [0, 1, 40]) {
    const flat = items.flatMap((item) => [...item, ...Array(gap).fill(NaN)]);
    for (const data of [new Float32Array(flat.length), arena.float32(flat.length)]) {
      data.set(flat);
      const { index, t } = bulk[kind.name](rays.flat(), { data, stride: items[0].length + gap });
      expect(rays.map((_, i) => [index[i], t[i]])).toEqual(expected);
    }
  }
});
