import { expect, test } from 'vitest';
import { defineKernelMirror, scales, tolerances } from 'twinmath/parity';
import { floatToHalf } from 'twinmath';
import { shader, tripled } from '../../harness/tests/support/kernels.ts';
import { compare } from './compare.ts';
import { Dispatch } from './dispatch.ts';
import { outputsOf } from './outputs.ts';
import { Plan } from './plan.ts';

// Software adapters lack shader-f16, so the test writes the kernel's bytes itself.
test('half floats are rounded, poisoned and judged two bytes at a time', () => {
  const mirror = defineKernelMirror({
    ...tripled,
    code: `enable f16; ${shader('array<f16>', 'array<vec3h>', 'output[i] = vec3(input[i]);')}`,
    reference: ({ input }) => ({ output: input.map((x) => [x, x, x]) }),
    tolerance: tolerances.floats({ k: 1, precision: 2 ** -10, scale: scales.result, reason: 'Halves.' }),
  });
  const [output] = outputsOf(new Dispatch(new Plan(mirror), 'by hand', { input: [1.0001, 2, 3, 4] }));
  expect(output.expectedAt(0)).toEqual([1, 1, 1]);
  const halves = new Uint16Array(output.filled.bytes.buffer.slice(0));
  halves.set([1, 1, 1, 0, 2, 2, 2.01, 0, 3, 3].map(floatToHalf));
  const findings = compare(output, new DataView(halves.buffer));
  expect(
    findings.map(({ verdict, fault }) =>
      verdict.accepted ? 'right' : `${fault ?? 'wrong'} at ${verdict.index}`,
    ),
  ).toEqual(['right', 'wrong at 2', 'unwritten at 2', 'unwritten at 0']);
});
