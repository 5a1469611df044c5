// What the tests of trees share.

import * as kernels from 'twinmath/bulk';
import { expect, vi } from 'vitest';

/** A second copy of the library, which finds that Wasm is refused. */
async function withoutWasm(): Promise<typeof kernels> {
  vi.resetModules();
  const bulk = await import('twinmath/bulk');
  const refuse = vi.spyOn(WebAssembly, 'Module').mockImplementation(function () {
    throw new WebAssembly.CompileError('refused');
  });
  bulk.createBvh({ spheres: [] });
  expect(refuse).toHaveBeenCalled();
  refuse.mockRestore();
  return bulk;
}

/** The library with its kernels and with its plain loops, each with a name. Call `vi.resetModules` when done. */
export async function bothWays(): Promise<[string, typeof kernels][]> {
  return [
    ['SIMD', kernels],
    ['plain loops', await withoutWasm()],
  ];
}
