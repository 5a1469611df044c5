import type { Scale } from '../../tolerances/scales.ts';

/**
 * A length that is measured on the arguments, such as the distance between two shapes or its product with a
 * condition number. Unlike `terms`, it does not grow when the whole scene moves away from the origin.
 */
export function measured<Args extends readonly unknown[]>(
  name: string,
  size: (...args: Args) => number,
): Scale {
  return {
    name,
    of: ({ sample, values }) => Array<number>(values.length).fill(size(...(sample.args as Args)) || 0),
  };
}
