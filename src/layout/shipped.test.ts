// The check of `twinmath layout`, on all the WGSL that this package ships or compiles.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createCompute } from 'twinmath/compute';
import { requestDevice } from 'twinmath/node';
import { mirrors } from 'twinmath/parity';
import { expectSoundLayouts } from '../../harness/tests/support/layouts.ts';
import { readShaderFiles } from '../../parity/cli/shader-files.ts';
import { packingOf } from '../arrays/packing.ts';
import { reportLayouts } from './source/report.ts';

function wgslFilesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (!entry.isDirectory()) return path.endsWith('.wgsl') ? [path] : [];
    return /^(?:\..*|node_modules|dist|out|fixtures)$/.test(entry.name) ? [] : wgslFilesIn(path);
  });
}

test('every .wgsl file in the repository', () => {
  const sources = new Map(wgslFilesIn('.').map((file) => [file, readFileSync(file, 'utf8')]));
  const reports = readShaderFiles([...sources.keys()], undefined).map(reportLayouts);
  expect(reports.flatMap(({ problems }) => problems)).toEqual([]);
  expect([...sources.keys()]).toContain(join('shaders', 'types.wgsl'));
  for (const { file, tables } of reports)
    expect(tables, file).toHaveLength(sources.get(file)!.match(/^struct /gm)?.length ?? 0);
});

// harness/tests/operations/settings.test.ts checks the operations' modules, since it compiles them all.
test('every module that maps a function', async () => {
  const device = await requestDevice();
  const codes = new Set<string>();
  // The parity suite compiles each of these. Here only the text matters, and an empty shader is far quicker.
  const standIn = '@compute @workgroup_size(1) fn main() {}';
  const create = device.createShaderModule.bind(device);
  device.createShaderModule = (descriptor) => {
    codes.add(descriptor.code);
    return create({ ...descriptor, code: standIn });
  };
  const compute = createCompute(device);
  try {
    for (const { snippet, signature } of mirrors) {
      // Arguments of one element are broadcast through a uniform, and longer ones are storage.
      const args = signature.parameters.map(({ type }, i) => {
        const { arrayType, width } = packingOf(type);
        return new arrayType(width * (i === 0 ? 2 : 1));
      });
      await compute.map(snippet, args);
    }
    expect(codes.size).toBeGreaterThan(0.9 * mirrors.length);
  } finally {
    compute.destroy();
    device.destroy();
  }

  expectSoundLayouts(codes);
});
