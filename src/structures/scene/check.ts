import { mustBe } from '../../core/describe.ts';
import { F32_MAX } from '../../math/index.ts';

/** Throws unless `value` is an array of that many numbers, each within ±`limit`. */
export function checkFinite(value: ArrayLike<unknown>, length: number, path: string, limit = F32_MAX): void {
  if (value?.length !== length) throw new TypeError(mustBe(path, value, `an array of ${length} numbers`));
  for (let i = 0; i < length; i++) {
    const item = value[i];
    if (typeof item !== 'number' || !(Math.abs(item) <= limit))
      throw new RangeError(mustBe(`${path}[${i}]`, item, `a number within ±${limit}`));
  }
}
