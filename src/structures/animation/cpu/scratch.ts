import { borrow } from '../../../bulk/allocator.ts';
import type { Workspace } from '../../../bulk/workspace.ts';
import { VECTOR_WORDS } from '../offsets.ts';

/** A count in whole vectors. Kernels that take four elements at a time run on past the last. */
export const roundUp = (count: number): number => VECTOR_WORDS * Math.ceil(count / VECTOR_WORDS);

/**
 * Runs `use` with an array in Wasm's memory for each of the lengths, or gives false if there is no such memory. The
 * arrays may hold anything, and a kernel may reach one vector past each.
 */
export function withScratch<Name extends string>(
  lengths: Readonly<Record<Name, number>>,
  use: (arrays: Record<Name, Float32Array>, workspace: Workspace) => void,
): boolean {
  const bytesOf = (name: Name): number => 4 * (roundUp(lengths[name]) + VECTOR_WORDS);
  const names = Object.keys(lengths) as Name[];
  const block = borrow(names.reduce((sum, name) => sum + bytesOf(name), 0));
  if (!block) return false;
  try {
    const arrays = {} as Record<Name, Float32Array>;
    let address = block.start;
    for (const name of names) {
      arrays[name] = new Float32Array(block.buffer, address, lengths[name]);
      address += bytesOf(name);
    }
    use(arrays, block.workspace);
  } finally {
    block.release();
  }
  return true;
}
