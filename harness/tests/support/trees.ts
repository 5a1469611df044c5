// What the tests of trees share.

import * as kernels from 'twinmath/bulk';
import { expect, vi } from 'vitest';
import { freshBulk } from './fresh-bulk.ts';

/** A second copy of the library, which finds that Wasm is refused. */
async function withoutWasm(): Promise<typeof kernels> {
  const bulk = await freshBulk();
  const refuse = vi.spyOn(WebAssembly, 'Module').mockImplementation(function () {
    throw new WebAssembly.CompileError('refused');
  });
  bulk.createBvh({ spheres: [] });
  expect(refuse).toHaveBeenCalled();
  refuse.mockRestore();
  return bulk;
}

/** The library with its kernels and with its plain loops, each with a name. */
export async function bothWays(): Promise<[string, typeof kernels][]> {
  return [
    ['SIMD', kernels],
    ['plain loops', await withoutWasm()],
  ];
}
