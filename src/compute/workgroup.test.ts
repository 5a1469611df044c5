// Hardware merges the loads of neighbouring lanes, and every kernel finds its items through `_itemOf`.

import { expect, test } from 'vitest';
import { bufferOf, device, readBuffer, submit } from '../../harness/tests/support/gpu.ts';
import { u32 } from '../layout/primitives.ts';
import * as wgsl from '../wgsl/declarations.generated.ts';
import { packedStream } from './buffers.ts';
import { Context } from './context.ts';
import { record } from './record.ts';

const code = `fn list(group: u32, lane: u32) {
  for (var step = 0u; step < 2u; step++) {
    _store_items(6u * group + 3u * step + lane, _itemOf(group, lane, step));
  }
}`;
const kernel = {
  entry: { name: 'list', code, dependencies: [wgsl._itemOf] },
  streams: { items: { access: 'write' } },
};

test.each([
  ['neighbouring lanes take neighbouring items', true, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]],
  ['each lane takes a run', false, [0, 2, 4, 1, 3, 5, 6, 8, 10, 7, 9, 11]],
])('%s where striped is %s', async (_, striped, expected) => {
  const buffer = bufferOf(48);
  const streams = { items: packedStream(u32, buffer, 0, 12) };
  const launch = { kernel, count: 12, workgroupSize: 3, perInvocation: 2, streams };
  await submit((encoder) =>
    record(new Context('test', device, { striped }), encoder, 'test', () => [launch]),
  );
  expect([...new Uint32Array(await readBuffer(buffer))]).toEqual(expected);
});
