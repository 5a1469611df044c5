// Calls whose Wasm memory the engine refuses give the answers that they give with it.

import * as bulk from 'twinmath/bulk';
import { afterAll, expect, test, vi } from 'vitest';
import { randomFloats } from '../../harness/bench/scene.ts';
import { expectSame } from '../../harness/tests/support/loops.ts';

vi.resetModules();
const refused = await import('twinmath/bulk');
afterAll(() => vi.unstubAllGlobals());

const floats = randomFloats(3 * 5000, -1, 1);
const indices = Uint16Array.from({ length: 5000 }, (_, i) => (i * 7919) % 100);
const CALLS = [
  ['sortIndices', [floats], 0],
  ['sortIndices', [Float64Array.from(floats, (x) => 1e9 + x)], 0],
  ['sortIndices', [{ data: new Int32Array(floats.buffer), indices }], 0],
  ['prefixSum', [new Uint32Array(floats.buffer)], 0],
  ['sphereOfPoints', [floats], 1e-5],
  ['sphereOfPoints', [floats.subarray(0, 15)], 1e-5],
  ['sphereOfPoints', [Float64Array.from(floats, (x) => 1e9 + x)], 1e-5],
  ['sphereOfPoints', [[1, 2, 3]], 0],
  ['mat4TransformDirection', [{ data: floats.subarray(0, 1600), indices }, floats], 1e-5],
];
const expected = CALLS.map(([name, args]) => bulk[name](...args));

test('with every memory refused', () => {
  const Memory = vi.fn(function refuse() {
    throw new RangeError('Out of memory');
  });
  vi.stubGlobal('WebAssembly', Object.create(WebAssembly, { Memory: { value: Memory } }));
  CALLS.forEach(([name, args, tolerance], i) =>
    expectSame(refused[name](...args), expected[i], name, tolerance),
  );
  expect(Memory).toHaveBeenCalled();
});
