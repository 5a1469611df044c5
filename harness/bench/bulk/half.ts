import * as three from 'three';
import * as bulk from 'twinmath/bulk';
import { randomFloats } from '../../tests/support/data.ts';
import type { BulkRow } from './row.ts';

/** Of the peers, only three has half floats. */
export function halfRow(count: number): BulkRow<Uint16Array> {
  return {
    count,
    inputs: [randomFloats(count, -100, 100)],
    out: new Uint16Array(count),
    targets: [3.5, 3],
    twinmath: ([values], out) => bulk.floatToHalf(values, out),
    peers: {
      three([values], out) {
        for (let i = 0; i < out.length; i++) out[i] = three.DataUtils.toHalfFloat(values[i]);
        return out;
      },
    },
    // three truncates, so its code may be one lower.
    check(label, actual, expected) {
      const at = Array.from(expected).findIndex((code, i) => actual[i] !== code && actual[i] !== code - 1);
      if (at >= 0) throw new Error(`${label} gives ${actual[at]} at ${at}, not ${expected[at]}`);
    },
  };
}
