import { expectClose } from './close.ts';

/** Expects a quaternion to be close to `expected` or to its negative. */
export function expectSameRotation(
  actual: ArrayLike<number>,
  expected: readonly number[],
  tolerance = 1e-6,
): void {
  const dot = expected.reduce((sum, component, i) => sum + component * actual[i], 0);
  expectClose(
    actual,
    expected.map((component) => (dot < 0 ? -component : component)),
    tolerance,
  );
}
