// Calls whose Wasm memory the engine refuses give the answers that they give with it.

import * as bulk from 'twinmath/bulk';
import { afterAll, expect, test, vi } from 'vitest';
import { randomFloats } from '../../harness/tests/support/data.ts';
import { freshBulk } from '../../harness/tests/support/fresh-bulk.ts';
import { expectSame } from '../../harness/tests/support/loops.ts';

const refused = await freshBulk();
afterAll(() => vi.unstubAllGlobals());

const floats = randomFloats(3 * 5000, -1, 1);
const indices = Uint16Array.from({ length: 5000 }, (_, i) => (i * 7919) % 100);
const CALLS = [
  { name: 'sortIndices', args: [floats], tolerance: 0 },
  { name: 'sortIndices', args: [Float64Array.from(floats, (x) => 1e9 + x)], tolerance: 0 },
  { name: 'sortIndices', args: [{ data: new Int32Array(floats.buffer), indices }], tolerance: 0 },
  { name: 'prefixSum', args: [new Uint32Array(floats.buffer)], tolerance: 0 },
  { name: 'sphereOfPoints', args: [floats], tolerance: 1e-5 },
  { name: 'sphereOfPoints', args: [floats.subarray(0, 15)], tolerance: 1e-5 },
  { name: 'sphereOfPoints', args: [Float64Array.from(floats, (x) => 1e9 + x)], tolerance: 1e-5 },
  { name: 'sphereOfPoints', args: [[1, 2, 3]], tolerance: 0 },
  {
    name: 'mat4TransformDirection',
    args: [{ data: floats.subarray(0, 1600), indices }, floats],
    tolerance: 1e-5,
  },
];
const expected = CALLS.map(({ name, args }) => bulk[name](...args));

test('with every memory refused', () => {
  const Memory = vi.fn(function refuse() {
    throw new RangeError('Out of memory');
  });
  vi.stubGlobal('WebAssembly', Object.create(WebAssembly, { Memory: { value: Memory } }));
  CALLS.forEach(({ name, args, tolerance }, i) =>
    expectSame(refused[name](...args), expected[i], name, tolerance),
  );
  expect(Memory).toHaveBeenCalled();
});
