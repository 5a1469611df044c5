import type * as bulk from 'twinmath/bulk';
import { bundleOf } from './bundle.ts';

let bundled: Promise<{ code: string }> | undefined;
let copies = 0;

/**
 * A copy of `twinmath/bulk` that has not yet asked for Wasm, for a test that refuses it. Resetting the modules would
 * leave that refusal to the test files that follow, and cost them their device and its pipelines.
 */
export async function freshBulk(): Promise<typeof bulk> {
  const { code } = await (bundled ??= bundleOf("export * from '../src/entries/bulk.ts';"));
  return import(`data:text/javascript;base64,${Buffer.from(`${code}// ${copies++}`).toString('base64')}`);
}
