import * as math from '../../src/math/f64.ts';
import { COMPOSE_HIERARCHY } from '../../src/operations/hierarchy/description.ts';
import { createHierarchy } from '../../src/operations/hierarchy/forest.ts';
import * as domains from '../domains/index.ts';
import type { Random } from '../runner/random.ts';
import { defineTwin, elementsOf, packed } from '../runner/twin.ts';

const K = 12;

/** A node in f64, with the sizes that its terms have before they cancel. */
interface Exact {
  readonly world: Float64Array;
  readonly levels: number;
  readonly stretch: number;
  readonly travel: number;
}

const WORLD: Exact = { world: math.mat4Identity(), levels: 0, stretch: 1, travel: 0 };

/** Parents in no order. Each node hangs from one of the `choice` that were made before it. */
export function shuffledParents(
  random: Random,
  count: number,
  choice: number,
  rootChance = 0.002,
): Int32Array {
  const names = new Int32Array(count);
  for (let i = 0; i < count; i++) {
    const other = random.integer(0, i);
    names[i] = names[other];
    names[other] = i;
  }
  const parents = new Int32Array(count);
  names.forEach((name, i) => {
    parents[name] =
      i === 0 || random.chance(rootChance) ? -1 : names[i - random.integer(1, Math.min(i, choice))];
  });
  return parents;
}

export default defineTwin({
  operation: COMPOSE_HIERARCHY,
  rule: `error ≤ ${K} × 2^-23 × the levels × the terms of the product`,
  reason: 'Each level adds a local matrix and a product, and the GPU groups the products differently.',
  draw(random, round): [Float32Array, Float32Array, Float32Array, Int32Array] {
    const count = random.integer(1, 1024);
    const choice = [count, 30, 3][round % 3];
    // Deep chains get scales near 1, so that their products stay in range.
    const spread = 1 + Math.min(choice / 30, 3);
    return [
      packed(count, () => domains.unitQuats(random)),
      packed(count, () => domains.vec3s(1e-3, 1e5)(random)),
      packed(count, () => [0, 1, 2].map(() => random.sign() * random.magnitude(1 / spread, spread))),
      shuffledParents(random, count, choice),
    ];
  },
  forBuffers: (rotations, translations, scales, parents) => [
    rotations,
    translations,
    scales,
    createHierarchy(parents),
  ],
  judge(worlds: Float32Array, rotations, translations, scales, parents) {
    const known = new Map([[-1, WORLD]]);
    function exact(node: number): Exact {
      if (!known.has(node)) {
        const above = exact(parents[node]);
        const [translation, scale] = [translations, scales].map((data) =>
          data.subarray(3 * node, 3 * node + 3),
        );
        const local = math.mat4FromRotationTranslationScale(rotations.subarray(4 * node), translation, scale);
        known.set(node, {
          world: math.mat4Multiply(above.world, local),
          levels: above.levels + 1,
          stretch: above.stretch * Math.max(...scale.map(Math.abs)),
          travel: above.travel + above.stretch * math.vec3Length(translation),
        });
      }
      return known.get(node)!;
    }
    if (worlds.length !== 16 * parents.length)
      return `there are ${worlds.length} floats for ${parents.length} nodes`;
    for (const [node, actual] of elementsOf(worlds, 16).entries()) {
      const { world, levels, stretch, travel } = exact(node);
      const boundAt = (i: number): number =>
        i % 4 === 3 ? 0 : K * 2 ** -23 * levels * (i < 12 ? stretch : travel);
      const at = actual.findIndex((value, i) => !(Math.abs(value - world[i]) <= boundAt(i)));
      if (at >= 0) return `node ${node} has ${actual[at]} at ${at}, not ${world[at]} ± ${boundAt(at)}`;
    }
    return undefined;
  },
});
