import { mustBe } from '../core/describe.ts';
import type { ArrayCall } from './call.ts';
import { streamsOf } from './forms.ts';
import type { ArrayArgument } from './pieces.ts';
import { tagOf } from './streams.ts';
import { checkApart } from './strides.ts';

/** The items of a compaction on arrays. Its `out`, if it has one, has room for the index of each. */
export function readItems(call: ArrayCall<Uint32Array | undefined>, position: number): ArrayArgument {
  const items = call.input(position);
  if (call.out === undefined) return items;
  if (!tagOf(call.out)) throw new TypeError(mustBe(`${call.name}: out`, call.out, 'a Uint32Array'));
  checkApart(streamsOf([items]), call.outputs(items.count)[0], items.count);
  return items;
}
