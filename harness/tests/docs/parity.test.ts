import { domains } from 'twinmath/parity';
import { expect, test } from 'vitest';
import { read } from '../../build/generate/files.ts';

test('the docs list every export of domains, and nothing else', () => {
  const [, section] = /^## Domains\n([^]*?)^## /m.exec(read('docs/parity.md'));
  const firstCells = section.match(/^\| `[^|]*/gm).join();
  const listed = Array.from(firstCells.matchAll(/`(\w+)[`(]/g), ([, name]) => name);
  expect(new Set(listed)).toEqual(new Set(Object.keys(domains)));
});

test.each(['particles', 'blur', 'histogram'])('the docs show the %s kernel as it is tested', (name) => {
  expect(read('docs/kernel-parity.md')).toContain(
    read(`harness/tests/package/project/kernels/${name}.parity.ts`),
  );
});
