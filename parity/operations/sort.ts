import type { Operation as Description } from '../../src/arrays/operation.ts';
import { packingOf, type WordArray } from '../../src/arrays/packing.ts';
import { KEY_BITS, SORT_F32, SORT_I32, SORT_U32 } from '../../src/operations/sort/description.ts';
import type { Operation } from '../runner/operation.ts';
import { defineTwin, type Twin } from '../runner/twin.ts';

/** As floats, these are the zeros, the least subnormals, the infinities and NaNs of both signs. */
const EDGES = [0, 0x80000000, 1, 0x80000001, 0x7f800000, 0xff800000, 0x7f800001, 0x7fffffff, 0xffffffff];

/** So many keys exactly fill their tiles, on hardware and on a software adapter. */
const WHOLE_TILES = 8064;

/** What is wrong with `order`, if it is not the stable order of the keys. There is only one, so neighbours decide it. */
export function faultInOrder(
  order: Uint32Array,
  keys: ArrayLike<number>,
  descending = false,
): string | undefined {
  if (order.length !== keys.length) return `there are ${order.length} indices for ${keys.length} keys`;
  for (let i = 0; i < order.length; i++) {
    if (order[i] >= keys.length) return `index ${order[i]}, at ${i}, is out of range`;
    if (i === 0) continue;
    const a = keys[order[i - 1]];
    const b = keys[order[i]];
    const tied = a === b || (Number.isNaN(a) && Number.isNaN(b));
    if (!(tied ? order[i - 1] < order[i] : Number.isNaN(b) || (descending ? a > b : a < b)))
      return `key ${order[i - 1]}, which is ${a}, comes before key ${order[i]}, which is ${b}`;
  }
  return undefined;
}

function sort(operation: Description, descending: boolean, bits?: number): Twin & Operation {
  return defineTwin({
    operation,
    name: `sortIndices (${operation.bufferOptions!.type}${descending ? ', descending' : ''}${bits ? `, ${bits} bits` : ''})`,
    options: { descending, bits },
    rule: `equal to a stable sort, with ${bits ? 'a key that does not fit as the greatest' : '−0 as +0 and NaN last'}`,
    reason: 'Keys are only compared.',
    draw(random, round): [WordArray] {
      // Keys that differ in only a few bits have many ties.
      const mask = round % 2 ? random.integer(0, 2 ** 32 - 1) & 0x81111111 : -1;
      const drop = KEY_BITS - (bits ?? KEY_BITS);
      const words = Uint32Array.from({ length: round === 1 ? WHOLE_TILES : random.integer(1, 3000) }, () =>
        random.chance(0.05) ? random.pick(EDGES) : (random.integer(0, 2 ** 32 - 1) & mask) >>> drop,
      );
      return [new (packingOf(operation.parameters[0].type!).arrayType)(words.buffer)];
    },
    judge: (order: Uint32Array, keys) =>
      faultInOrder(order, bits ? keys.map((key) => Math.min(key, 2 ** bits - 1)) : keys, descending),
  });
}

export default [
  ...[SORT_F32, SORT_U32, SORT_I32].flatMap((operation) => [sort(operation, false), sort(operation, true)]),
  // That is a whole digit and a half.
  sort(SORT_U32, true, 12),
] as readonly (Twin & Operation)[];
