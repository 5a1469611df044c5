// The results whose length is known only once the search is over.

import { checkAttached, tagOf } from '../../../arrays/streams.ts';
import { checkRoom } from '../../../arrays/strides.ts';
import { mustBe } from '../../../core/describe.ts';

/** Instances times triangles could fill any memory, so a list of those stops here. */
const MOST_LISTED = 2 ** 24;

export function checkIndexList(label: string, out: Uint32Array | undefined): void {
  if (out === undefined) return;
  if (tagOf(out) !== 'Uint32Array') throw new TypeError(mustBe(label, out, 'a Uint32Array'));
  checkAttached(out, label);
}

/** Pairs each of the instances with each of the triangles that `trianglesOf` lists for it. */
export function pairWithTriangles(
  name: string,
  instances: Uint32Array,
  trianglesOf: (instance: number) => Uint32Array,
  out: Uint32Array | undefined,
): Uint32Array {
  let count = 0;
  const lists = Array.from(instances, (instance) => {
    const triangles = trianglesOf(instance);
    count += triangles.length;
    if (count > MOST_LISTED)
      throw new RangeError(`${name}: there are more than ${MOST_LISTED} triangles to list`);
    return triangles;
  });
  if (out) checkRoom({ label: `${name}: out`, count: out.length }, 2 * count);
  const pairs = out ? out.subarray(0, 2 * count) : new Uint32Array(2 * count);
  for (let i = 0, at = 0; i < lists.length; i++) {
    for (let k = 0, list = lists[i]; k < list.length; k++) {
      pairs[at++] = instances[i];
      pairs[at++] = list[k];
    }
  }
  return pairs;
}
