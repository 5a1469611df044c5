import { rayCreate, vec3Distance, vec3Subtract } from 'twinmath';
import { closestInBvh, createBvh, overlapBvh, raycastBvhAny } from 'twinmath/bulk';
import { expect, test } from 'vitest';
import { Random } from '../../../../parity/runner/random.ts';
import { loadRoom } from '../../../tests/support/meshes.ts';
import { createWalker, walk } from './controller.ts';

test('the capsule gets about the room and stays in it, even at 10 m a step', async () => {
  const bvh = createBvh(await loadRoom());
  const random = new Random(5);
  const walker = createWalker();
  let [travelled, landings] = [0, 0];
  for (let leg = 0; leg < 30; leg++) {
    const [heading, speed] = [random.between(0, 7), random.pick([3, 3, 300])];
    const start = [...walker.a];
    for (let step = 0; step < 20; step++) {
      walk(walker, [speed * Math.sin(heading), 0, speed * Math.cos(heading)], 1 / 30, bvh);
      landings += Number(walker.grounded);
      expect(overlapBvh(walker, bvh).length).toBe(0);
      expect(closestInBvh(Float64Array.from(walker.a), bvh).distance[0]).toBeGreaterThan(walker.radius);
      // From inside, there is a floor below and a ceiling above.
      for (const y of [-9, 9])
        expect(raycastBvhAny(rayCreate(walker.b, vec3Subtract([0, y, 0], walker.b)), bvh)[0]).toBe(1);
    }
    travelled += vec3Distance(start, walker.a);
  }
  expect(travelled).toBeGreaterThan(25);
  expect(landings).toBeGreaterThan(100);
});
