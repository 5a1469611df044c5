// WGSL promises less order than any adapter here gives, so these rules are checked on what is recorded.

import { describe, expect, test } from 'vitest';
import { bufferOf, compute, device } from '../../harness/tests/support/gpu.ts';
import { recorderOf, samples } from '../../harness/tests/support/samples.ts';
import { closureOf } from '../wgsl/snippet.ts';
import * as kernels from './kernels.generated.ts';
import { asArgument } from './launch.ts';
import { collectors } from './record.ts';

const codeOf = ({ entry, uses = [], subgroups = [] }) =>
  closureOf([entry, ...uses, ...subgroups])
    .map(({ code }) => code)
    .join('\n');

/** The dispatches of a call that both read the count from `buffer` and write to it. A call that is refused has none. */
function overwritingCount(record, buffer) {
  const encoder = device.createCommandEncoder();
  let dispatches = [];
  collectors.set(encoder, (_, __, all) => (dispatches = all));
  try {
    record(compute, encoder, { countBuffer: buffer });
  } catch (error) {
    expect(error.message).toMatch(/overlaps countBuffer|unknown key "countBuffer"/);
  }
  const reachesCount = (given) =>
    given && asArgument(given).parts.some(({ stream }) => stream.memory === buffer && stream.start === 0);
  return dispatches.filter(({ kernel, streams, limit }) => {
    const touched = Object.keys(kernel.streams).filter((name) => reachesCount(streams[name]));
    const isRead = (name) => kernel.streams[name].access === 'read';
    const reads = touched.some(isRead) || (limit?.memory === buffer && codeOf(kernel).includes('_count('));
    return reads && !touched.every(isRead);
  });
}

describe('a kernel that may overwrite the countBuffer', () => {
  const found = samples.flatMap((sample) => {
    // With this many, a scan's totals take one level and then two.
    return [96, 9_000_000].flatMap((count) => {
      if (count > 96 && sample.name !== 'compact') return [];
      const { record, outputs } = recorderOf(sample, count, bufferOf);
      return outputs.flatMap((output) => overwritingCount(record, output));
    });
  });

  test('is one of a known few', () => {
    expect(new Set(found.map(({ kernel }) => kernel.entry.name))).toEqual(
      new Set(['_scanTile', '_boundsOfBoxes']),
    );
  });

  test('runs as one workgroup, with a barrier that orders storage', () => {
    for (const { kernel, workgroups } of found) {
      expect(workgroups).toBe(1);
      expect(codeOf(kernel)).toContain('storageBarrier()');
    }
  });
});

test('no kernel has two subgroup operations, since they need not see the same lanes', () => {
  const operationsIn = (kernel) => codeOf(kernel).match(/\b(subgroup|quad)[A-Z]\w*\(/g)?.length ?? 0;
  expect(Math.max(...Object.values(kernels).map(operationsIn))).toBe(1);
});
