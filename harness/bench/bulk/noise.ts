import { createNoise3D } from 'simplex-noise';
import * as bulk from 'twinmath/bulk';
import { randomFloats } from '../../tests/support/data.ts';
import type { BulkRow } from './row.ts';

const spreadOf = (values: ArrayLike<number>): number =>
  Math.sqrt(Array.from(values).reduce((sum, value) => sum + value * value, 0) / values.length);

export function simplexRow(count: number): BulkRow<Float32Array> {
  const noise = createNoise3D();
  return {
    count,
    inputs: [randomFloats(3 * count, -100, 100)],
    out: new Float32Array(count),
    targets: [1.5, 1.5],
    twinmath: ([points], out) => bulk.noiseSimplex3(points, 7, out),
    peers: {
      'simplex-noise'([points], out) {
        for (let i = 0; i < count; i++) out[i] = noise(points[3 * i], points[3 * i + 1], points[3 * i + 2]);
        return out;
      },
    },
    // The two hash their lattices differently, so only the spread of their values can agree.
    check(label, actual, expected) {
      const ratio = spreadOf(actual) / spreadOf(expected);
      if (!(Math.abs(ratio - 1) < 0.25))
        throw new Error(`${label} has ${ratio} times the spread of the others`);
    },
  };
}
