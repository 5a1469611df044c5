// Each function's own check runs it through `map` on packed buffers. This one covers the other forms of an argument.

import { vec3Subtract } from '../../src/arrays/signatures.generated.ts';
import type { Random } from '../runner/random.ts';
import { defineTwin, packed } from '../runner/twin.ts';

interface Form {
  readonly data: Float32Array;
  readonly stride: number;
  readonly offset: number;
  readonly each: number;
  readonly repeat: boolean;
  readonly indices?: Uint32Array;
}

/** Whole numbers, so that their differences are exact. */
function formOf(random: Random, count: number, repeat: boolean): Form {
  const each = random.pick([1, 2, 3, 6]);
  const listed = repeat ? random.integer(1, 9) : count / each;
  const held = random.chance(0.5) ? listed : random.integer(1, 50);
  const stride = random.integer(3, 5);
  return {
    data: packed(held * stride, () => [random.integer(-1000, 1000)]),
    stride,
    offset: random.integer(0, stride - 3),
    each,
    repeat,
    ...(held !== listed && {
      indices: Uint32Array.from({ length: listed }, () => random.integer(0, held - 1)),
    }),
  };
}

function scalarOf({ data, stride, offset, each, indices }: Form, at: number): number {
  const listed = Math.floor(at / 3 / each) % (indices?.length ?? data.length / stride);
  return data[offset + (indices?.[listed] ?? listed) * stride + (at % 3)];
}

export default defineTwin({
  name: 'map',
  operation: vec3Subtract,
  rule: 'each element is made of the ones that its stride, offset, each, repeat and indices select',
  reason: 'Differences of small whole numbers are exact.',
  draw(random, round): [Form, Form] {
    const count = 6 * random.integer(1, 400);
    return [formOf(random, count, false), formOf(random, count, round % 2 === 1)];
  },
  judge(result: Float32Array, a, b) {
    const length = 3 * a.each * (a.indices?.length ?? a.data.length / a.stride);
    if (result.length !== length) return `there are ${result.length} floats, not ${length}`;
    const at = result.findIndex((value, i) => value !== scalarOf(a, i) - scalarOf(b, i));
    return at < 0 ? undefined : `float ${at} is ${result[at]}, not ${scalarOf(a, at) - scalarOf(b, at)}`;
  },
});
