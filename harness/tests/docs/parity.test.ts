import * as parity from 'twinmath/parity';
import { expect, test } from 'vitest';
import { read } from '../../build/generate/files.ts';
import { PAGES } from './pages.ts';

test('every domain, scale and tolerance that the docs name exists', () => {
  const named = PAGES.filter((page) => page !== 'CHANGELOG.md').flatMap((page) => [
    ...read(page).matchAll(/\b(domains|scales|tolerances)\.(\w+)/g),
  ]);
  expect(named.length).toBeGreaterThan(20);
  expect(named.filter(([, group, name]) => !(name in parity[group])).map(([text]) => text)).toEqual([]);
});

test.each(['particles', 'blur', 'histogram'])('the docs show the %s kernel as it is tested', (name) => {
  expect(read('docs/kernel-parity.md')).toContain(
    read(`harness/tests/package/project/kernels/${name}.parity.ts`),
  );
});
