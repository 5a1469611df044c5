import { describe } from '../../core/describe.ts';
import { F32_MAX } from '../../math/index.ts';

/** Throws unless `value` is an array of that many numbers, each within ±`limit`. */
export function checkFinite(value: ArrayLike<unknown>, length: number, path: string, limit = F32_MAX): void {
  if (value?.length !== length)
    throw new TypeError(`${path} is ${describe(value)}; it must be an array of ${length} numbers`);
  for (let i = 0; i < length; i++) {
    const item = value[i];
    if (typeof item !== 'number' || !(Math.abs(item) <= limit)) {
      throw new RangeError(`${path}[${i}] is ${describe(item)}; it must be a number within ±${limit}`);
    }
  }
}

export function checkIndex(label: string, index: number, count: number): void {
  if (!Number.isInteger(index) || index < 0 || index >= count)
    throw new RangeError(`${label} is ${describe(index)}; it must be an index from 0 to ${count - 1}`);
}
