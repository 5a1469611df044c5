import type { WordArray } from '../../../arrays/packing.ts';
import { isDoubles, scatter } from '../../../arrays/streams.ts';
import type { Allocated, ArrayInput, ArrayOutput, OutOr } from '../../../arrays/types.ts';
import { checkKeys } from '../../../core/options.ts';
import { bitsOf, flipOf, readKeys, SORT_OPTIONS, sortCall, type SortOptions } from '../description.ts';
import type { TakeOrder } from './ordering.ts';
import { sortPlainly } from './plain.ts';
import { sortWithSimd } from './simd.ts';

export type { SortOptions } from '../description.ts';

/**
 * The indices of the keys, from the least key to the greatest. Ties go to the lower index, −0 ties with +0, and NaN is
 * last. The keys are f32, f64, u32 or i32, as their array is; plain numbers are f64.
 *
 * It is a radix sort, which borrows 20 bytes a key, and 13 more for f64. Later calls reuse that memory until the
 * garbage collector takes it.
 */
export function sortIndices<Out extends ArrayOutput<Uint32Array> | undefined = undefined>(
  keys: ArrayInput<WordArray | Float64Array>,
  out?: Out,
  options?: SortOptions,
): OutOr<Out, Allocated<Uint32Array>> {
  checkKeys('sortIndices: options', options, SORT_OPTIONS);
  const call = sortCall('cpu', keys, out);
  const [input, indices] = readKeys(call);
  const ordering = {
    keys: input,
    areDoubles: isDoubles(input.parts[0].stream),
    flip: flipOf(input.type, options),
    ceiling: 2 ** bitsOf(input.type, options) - 1,
  };
  const take: TakeOrder = (order, first) => scatter(indices, first, order.length, order);
  if (input.count > 0 && !sortWithSimd(ordering, take)) take(sortPlainly(ordering), 0);
  return call.out as never;
}
