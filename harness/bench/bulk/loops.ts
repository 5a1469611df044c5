// The generated plain loops, which run for mirrors with no kernel and where Wasm cannot, against a user's own.

import { checkAgreement, race } from '../race.ts';
import { figure, printTable } from '../table.ts';
import { callOf, type Name, NAMES } from './calls.ts';
import * as singles from './singles.ts';

const COUNT = 100_000;

/** The arithmetic written out in the loop, with no calls and no care for degenerate data. */
const INLINED: Partial<Record<Name, (inputs: Float32Array[], out: Float32Array) => void>> = {
  mat4TransformPoint([m, points], out) {
    const [m0, m1, m2, m3, m4, m5, m6, m7, m8, m9, m10, m11, m12, m13, m14, m15] = m;
    for (let at = 0; at < out.length; at += 3) {
      const x = points[at];
      const y = points[at + 1];
      const z = points[at + 2];
      const inverseW = 1 / (m3 * x + m7 * y + m11 * z + m15);
      out[at] = (m0 * x + m4 * y + m8 * z + m12) * inverseW;
      out[at + 1] = (m1 * x + m5 * y + m9 * z + m13) * inverseW;
      out[at + 2] = (m2 * x + m6 * y + m10 * z + m14) * inverseW;
    }
  },
  vec3Normalize([vectors], out) {
    for (let at = 0; at < out.length; at += 3) {
      const x = vectors[at];
      const y = vectors[at + 1];
      const z = vectors[at + 2];
      const inverse = 1 / Math.sqrt(x * x + y * y + z * z);
      out[at] = x * inverse;
      out[at + 1] = y * inverse;
      out[at + 2] = z * inverse;
    }
  },
};

export default async function run(): Promise<void> {
  const rows = [];
  for (const name of NAMES) {
    const { inputs, out, plain, simd } = callOf(name, COUNT);
    const [single, inlined] = [Reflect.get(singles, name), INLINED[name]];
    const contenders = {
      plain,
      simd,
      single: () => single(inputs, out),
      ...(inlined && { inlined: () => inlined(inputs, out) }),
    };
    plain();
    const expected = out.slice();
    for (const [contender, loop] of Object.entries(contenders)) {
      out.fill(0);
      loop();
      checkAgreement(`${name} by ${contender}`, out, expected);
    }
    const times: Record<string, number> = await race(contenders as Record<string, () => void>);
    const each = (path: string): string => (path in times ? figure((1e6 * times[path]) / COUNT) : '');
    rows.push({
      Operation: name,
      'Generated loop': each('plain'),
      'A loop of single calls': each('single'),
      'Written out by hand': each('inlined'),
      SIMD: each('simd'),
    });
  }
  printTable('Plain loops: nanoseconds per element', rows);
}
